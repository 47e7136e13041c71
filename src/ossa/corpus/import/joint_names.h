#pragma once

#include <span>

#include "ossa/base/math.h"
#include "ossa/corpus/joints.h"

namespace ossa::corpus {

/// Whose names an estimator gives its joints. In both, a rotation is from the parent and is the
/// identity in the T-pose, where every joint has the body's axes.
enum class JointNames { ossa, soma };

struct NamedRotation {
  std::string name;
  Quat rotation;
};

/// Where SOMA has two joints for one of ours, as in the neck, their rotations are multiplied.
/// Joints that are not given stay as in the T-pose. An unknown name is an Error.
ByJoint<Quat> on_our_joints(JointNames names, std::span<const NamedRotation> rotations);

}  // namespace ossa::corpus
