#pragma once

#include <vector>

#include "ossa/body/morph/design_look.h"
#include "ossa/body/morph/fit.h"

namespace ossa::morphing {

/// A design's look, on the UVs of one of the base's materials. The images hold whole values, to be
/// used with factors of 1. Every pixel outside the UVs has the value of the nearest one inside.
struct BakedSkin {
  MaterialIndex material = none;
  Bitmap base_color;
  Bitmap normal;
  Bitmap metallic_roughness;
};

/// One for each material that covers outer skin, so eyes and teeth keep their own. Images are
/// `size` pixels a side. A base without UVs is an Error.
std::vector<BakedSkin> bake_skin(const Scene& scene, const MorphBase& base, const FittedShape& fit,
                                 const DesignLook& look, int size, Warnings& warnings);

}  // namespace ossa::morphing
