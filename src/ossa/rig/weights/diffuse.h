#pragma once

#include <vector>

#include "ossa/model/weights.h"

namespace ossa::binding {

/// Solves (L + H) w = H p for each bone's weights w, where L is the cotangent Laplacian, H holds
/// `heats` and p `targets` (Baran and Popović 2007). A heat is already multiplied by its vertex's
/// area, and is above zero. If every target sums to 1 then so does every result, but for the
/// thousandths that are dropped.
std::vector<Weights> diffuse(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                             std::span<const float> heats, std::span<const Weights> targets);

}  // namespace ossa::binding
