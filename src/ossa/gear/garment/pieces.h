#pragma once

#include "ossa/gear/garment/cloth.h"

namespace ossa::tailoring {

/// Of the connected pieces of a garment, these are rigid: small ones on a larger piece (buttons,
/// buckles), closed ones on one side of the body (bags, plates), and metal ones short of a suit of
/// mail.
std::vector<RigidPiece> find_rigid_pieces(const Cloth& cloth, const GearItem& item,
                                          const OuterSkin& skin);

/// Where the garment has one sheet closely over another.
std::vector<Overlap> find_overlaps(const Cloth& cloth, std::span<const Vec3> positions,
                                   std::span<const Vec3> outward);

/// The mean of some vertices' values.
Vec3 mean_at(std::span<const Vec3> values, std::span<const VertexIndex> vertices);

}  // namespace ossa::tailoring
