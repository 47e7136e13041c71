#pragma once

#include "ossa/mocap/landmarks.h"

namespace ossa::mocap {

// Each is an Error beyond what a capture can have.
void require_frame_rate(float fps);
void require_frame_count(double frames);

/// The nearer of two frames, with the points that both have moved by `share` towards the other.
Sighting sighting_between(Sighting near, const Sighting& far, float share);

/// The view at another rate, from `from_s` to at most `to_s` after its first frame. A point is
/// blended between two frames where both have it, and is otherwise the nearer frame's.
View resample(const View& view, float fps, float from_s = 0, float to_s = infinity);

}  // namespace ossa::mocap
