#pragma once

#include "ossa/mocap/vision/picture.h"

namespace ossa::mocap {

/// How far the background moved between two pictures, in pixels: the median over a grid of patches,
/// each followed from coarse to fine (Lucas and Kanade, 1981). Patches on the performer, who is
/// within `performer`, are left out. Zero if too little has any texture.
Vec2 background_shift(const Picture& before, const Picture& after, const Region& performer);

}  // namespace ossa::mocap
