#pragma once

#include <span>
#include <vector>

#include "ossa/model/weights.h"

namespace ossa::mending {

/// In double precision: the rest shape is held to a thousandth of a millimetre, which is all that a
/// float has.
std::vector<glm::dmat4> exact_rest_matrices(const Scene& scene);

/// Stores weights, in the order of `skin_points`, without moving the rest shape. Where the rest
/// pose is not the bind pose, other weights put a vertex elsewhere; it is then modelled anew, at
/// the place that skins to where it was.
void reweight(Scene& scene, std::vector<Weights> weights);

}  // namespace ossa::mending
