#pragma once

#include <vector>

#include "ossa/mocap/capture.h"

namespace ossa::mocap {

/// What was wrong with the filming of one view, and how to do better, in order of time: a lost
/// track, feet out of the frame, a person too small, a moving camera. Times count from the start of
/// the video, so that they can be found there.
std::vector<Doubt> filming_faults(const View& view);

}  // namespace ossa::mocap
