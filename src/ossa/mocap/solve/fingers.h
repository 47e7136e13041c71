#pragma once

#include "ossa/mocap/solve/fit.h"

namespace ossa::mocap::solver {

/// How a finger is held, in radians: `x` is its swing in the palm's plane, `y` the bend of its
/// first bone, and `z` the sum of the bends of the other two, which tendons tie together.
using FingerPose = Vec3;
using HandPose = std::array<FingerPose, all_fingers.size()>;

/// One hand on every frame: as it was seen, smoothed, and easing to a relaxed pose where it was
/// not.
std::vector<HandPose> fit_fingers(const Fit& fit, Side side);

/// Sets the turns of that hand's finger joints, as `joint_turns` gives the body's.
void turn_fingers(const HandPose& hand, Side side, ByRole<Quat>& turns);

}  // namespace ossa::mocap::solver
