#pragma once

#include <span>
#include <vector>

#include "ossa/geometry/weld.h"

namespace ossa::morphing {

/// The triangles that face the other way once `moved`, or half-way there.
std::vector<Triangle> folded_triangles(const WeldedMesh& mesh, std::span<const Vec3> moved);

/// Evens out the movement round every triangle that is folded or nearly so, until none is.
void mend_folds(const WeldedMesh& mesh, std::span<Vec3> moved);

}  // namespace ossa::morphing
