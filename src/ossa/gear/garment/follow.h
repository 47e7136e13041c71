#pragma once

#include "ossa/gear/garment/cloth.h"

namespace ossa::tailoring {

/// Where a garment goes when its skin takes another shape in about the same pose. Cloth that hugs
/// keeps its height over its own bit of skin, and cloth that hangs free moves as its surroundings
/// do. Rigid pieces stay rigid, and raised ones shift to stay above the largest swelling below.
std::vector<Vec3> follow_skin(const Cloth& cloth, std::span<const Vec3> positions,
                              std::span<const Triangle> skin_triangles, std::span<const Vec3> from,
                              std::span<const Vec3> to);

/// Takes the item from the figure that it was modelled on to the wearer. `figure` is the wearer's
/// skin, vertex for vertex, in that figure's shape, pose and space.
void carry_over(GearItem& item, std::vector<Vec3> figure, const Wearer& wearer);

}  // namespace ossa::tailoring
