#pragma once

#include "ossa/mocap/solve/fit.h"
#include "ossa/model/scene.h"
#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {

/// The performer's double: the mannequin with their build, and one clip of the frames `kept`.
/// The fit's floor must be Y = 0.
Scene make_double(const Fit& fit, Run kept);

}  // namespace ossa::mocap::solver
