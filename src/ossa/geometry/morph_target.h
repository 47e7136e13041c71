#pragma once

#include <span>

#include "ossa/model/scene.h"

namespace ossa {

/// Adds a morph that moves each vertex by its offset, and turns its normal with the faces round it.
/// Offsets are in the order of `skin_points`, each in its mesh's own space, before skinning. Those
/// under `least` count as none, and a mesh that nothing moves gets no target.
MorphIndex add_morph(Scene& scene, Morph morph, std::span<const Vec3> offsets, float least = 0);

}  // namespace ossa
