#pragma once

#include "ossa/model/clip.h"

namespace ossa::perform {

// Edits of a retargeted clip: it starts at time zero, has linear keys, and keys the rotation and
// translation of `hips`, which hang from nothing.

/// Carries the body along at a velocity, in m/s.
void add_travel(Clip& clip, NodeIndex hips, Vec3 velocity);

/// Brings the hips' first place over the origin, and then turns the whole clip about +Y until what
/// pointed along `ahead` points along +Z.
void start_at_origin(Clip& clip, NodeIndex hips, Vec3 ahead);

/// A loop played `times` over, each time from where the last one ended.
Clip repeated(const Clip& loop, NodeIndex hips, int times);

}  // namespace ossa::perform
