#pragma once

#include "ossa/body/anny/model.h"
#include "ossa/formats/mhclo/mhclo.h"
#include "ossa/gear/garment/garment.h"

namespace ossa {

/// Puts MakeHuman clothes where their binding says. That is exact on a body from `ossa body` and
/// the shapes that it was made with. Any other body or shape takes them from the nearest such one,
/// as it would a garment that was made on it.
FittedGarment fit_makehuman(const Scene& scene, const Wearer& wearer, const anny::Model& model,
                            BoundClothes clothes, std::string name, Warnings& warnings);

}  // namespace ossa
