#pragma once

#include <span>

#include "ossa/model/scene.h"

namespace ossa {

/// Removes a morph's targets from one mesh, which keeps the shape that `rest_weights` gave it.
void freeze_morph(Mesh& mesh, MorphIndex morph, std::span<const float> rest_weights);

/// Freezes every morph of that kind at its rest weight, and removes it with its channels.
void remove_morphs(Scene& scene, MorphKind kind);

}  // namespace ossa
