#pragma once

#include "ossa/gear/garment/cloth.h"

namespace ossa::tailoring {

struct SettleOptions {
  float clearance_m = 0.003f;
  /// How steeply a lift may fall away to the sides. The gentler, the less a bump is seen.
  float slope = 0.3f;
  /// How far through the cloth a bump of the surface may stand and still be covered. What stands
  /// further out, such as an ear beside hair, is meant to.
  float deepest_bump_m = 0.012f;
};

/// Lifts the cloth along `outward` until it clears a surface, which may be open, by the least that
/// keeps it smooth. Its own sheets keep their order, and rigid pieces their shape.
void settle(const Cloth& cloth, std::vector<Vec3>& positions, std::span<const Vec3> outward,
            const OuterSkin& under, const SettleOptions& options = {});

}  // namespace ossa::tailoring
