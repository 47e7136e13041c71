#pragma once

#include <span>
#include <string>

#include "ossa/body/morph/bake.h"

namespace ossa::morphing {

/// Stores baked images as the template `name`, which also sets the morph of that name; one that
/// exists is replaced. A factor that multiplies a material's own map would tint the baked one too,
/// so it is folded into that map. The material looks the same afterwards.
void store_skin_template(Scene& scene, const std::string& name, std::span<const BakedSkin> skins);

}  // namespace ossa::morphing
