#pragma once

#include "ossa/model/humanoid.h"
#include "ossa/pipeline/sheet.h"
#include "ossa/render/heat.h"

namespace ossa {

/// The heat that a user chose, by the measures of `check`. `body` may be null, and `joint` is the
/// node that the choice names. What the scene cannot show is an Error.
Heat make_heat(const Scene& scene, const Humanoid* body, const HeatChoice& choice, NodeIndex joint,
               Warnings& warnings);

}  // namespace ossa
