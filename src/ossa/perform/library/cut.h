#pragma once

#include <optional>
#include <span>

#include "ossa/perform/library/footage.h"

namespace ossa::perform {

/// The part of some footage that is to become a clip. Both end frames are in it.
struct Cut {
  int first = 0;
  int last = 0;
  float seam_m = 0;  ///< Of a loop; see `seam_m`.
};

struct GaitCut : Cut {
  int cycles = 0;
  bool is_run = false;
  /// The share of the whole footage that is steady, upright, forward gait.
  float coverage = 0;
};

/// The one or two cycles of walking or running straight ahead that close best, from a landing of
/// the left foot. They are of the footage's usual speed, and so no part of a start or a stop.
std::optional<GaitCut> cut_gait(const Footage& footage, std::span<const Contact> contacts);

/// A long stretch at whose ends the body stands in the same place and pose.
std::optional<Cut> cut_standing_loop(const Footage& footage);

/// All but the waiting before and after an action.
Cut cut_action(const Footage& footage);

/// Whether the body only stands there, with its arms down.
bool is_idling(const Footage& footage);

}  // namespace ossa::perform
