#pragma once

#include "ossa/gear/item.h"

namespace ossa {

/// The mannequin with two shapes: "heavy" swells it round the belly, and "tall" makes all of it,
/// joints too, a tenth larger.
Scene shapely_mannequin();

/// A scene's own humanoid, ready to be dressed.
Wearer wearer_of(const Scene& scene);

/// A bare mesh with one material, as a modeller would hand it over.
Scene bare_mesh(std::vector<Vec3> positions, std::span<const Triangle> triangles);

/// A garment made in the plainest way: the skin between two heights and within `half_width` of the
/// middle, lifted by `gap`, with the skin's weights and morphs.
GearItem lifted_skin(const Wearer& wearer, float low, float high, float gap,
                     float half_width = 0.21f);

/// The height of the item's lowest vertex over the skin, on one of the wearer's morphs or `none`.
float least_gap(const Wearer& wearer, const GearItem& item, int morph = none);

}  // namespace ossa
