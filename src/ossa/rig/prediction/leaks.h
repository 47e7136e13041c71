#pragma once

#include "ossa/geometry/weld.h"
#include "ossa/model/weights.h"

namespace ossa {

/// Takes away the weights of joints that are far from a vertex by way of the solid, as a hand is
/// from the hip that it hangs beside. `weights` are of the welded vertices, by node, and have the
/// sum 1; some may be left with none. Returns the mean weight removed.
float remove_leaks(const Scene& scene, std::span<const Mat4> world, const WeldedMesh& mesh,
                   std::span<Weights> weights);

}  // namespace ossa
