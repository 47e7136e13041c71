#pragma once

#include <optional>
#include <vector>

#include "ossa/model/humanoid.h"

namespace ossa {

/// A joint with a Drive. It hangs from the segment that it follows.
struct Follower {
  NodeIndex node = none;
  float share = 0;
  Transform bound;  ///< Local, in the bind pose.
};

/// An upper or lower arm or leg: what it takes to read its bend and roll, and to pass them on.
struct LimbSegment {
  Limb limb;
  bool is_lower = false;
  NodeIndex before = none;  ///< Carries the segment, and has none of its roll.
  NodeIndex joint = none;
  /// Has all of the roll: a hand or foot, or the last joint of an upper segment, which is most
  /// often `joint` itself.
  NodeIndex after = none;
  Vec3 span;           ///< From the joint to the segment's far end, in the joint's space.
  Quat neutral;        ///< The rotation of `joint`, seen from `before`, that is no bend or roll.
  Quat after_neutral;  ///< The same of `after`, seen from `joint`.
  std::vector<Follower> twists;  ///< By rising share.
  std::optional<Follower> half_angle;

  Role role() const { return is_lower ? limb.lower : limb.upper; }
};

}  // namespace ossa
