#pragma once

#include "ossa/corpus/people/gauge.h"

namespace ossa::corpus {

struct Fit {
  Bounds bounds;
  /// The worst of its faults, as a share of what the planner accepts: at most 1 if the pose suits.
  float strain = 0;
};

/// Puts a pose on one body, at the person's heading and above the origin: swings its arms clear of
/// its trunk, levels its planted feet and lowers it onto the floor. Sets those in `person`.
Fit fit_pose(const Measured& body, const PoseRow& pose, PersonRow& person);

}  // namespace ossa::corpus
