#pragma once

#include "ossa/pipeline/stage/production.h"

namespace ossa::staging {

/// A block that stands on Y = 0 around the origin. A ramp is the wedge of it that rises along +Z.
Scene make_block(Vec3 size, bool is_ramp, Vec3 color);

/// The top of the pieces that are ground, and zero beside them. Empty if there are none.
perform::GroundHeight ground_of(std::span<const SetPiece> set);

}  // namespace ossa::staging
