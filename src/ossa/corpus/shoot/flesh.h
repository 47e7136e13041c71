#pragma once

#include "ossa/corpus/joints.h"

namespace ossa::corpus {

/// What may lie between a camera and a point of the body while the point still counts as visible.
struct Flesh {
  std::uint32_t parts = 0;  ///< A bit for each Part.
  float depth_m = 0;        ///< With room for heavy builds and for clothes.

  bool has(Part part) const { return (parts >> static_cast<int>(part) & 1) != 0; }
};

Flesh flesh_of_joint(int joint);
Flesh flesh_of_keypoint(int keypoint);

/// The joint that a keypoint is, or `none` for one on the face.
int joint_of_keypoint(int keypoint);

}  // namespace ossa::corpus
