#pragma once

#include "ossa/mocap/capture.h"
#include "ossa/mocap/solve/fit.h"
#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {

/// Marks a T-pose that is held for half a second near either end of the take, and gives the frames
/// that are left between them.
Run find_t_poses(Fit& fit);

/// From 0 to 1 on each frame: how much of the body was seen, and how well the fit agrees with it.
std::vector<float> confidences(const Fit& fit, std::span<const Places> places);

/// The spans of `kept` that are not to be trusted, timed from its start.
std::vector<Doubt> find_doubts(const Fit& fit, std::span<const Places> places, Run kept);

}  // namespace ossa::mocap::solver
