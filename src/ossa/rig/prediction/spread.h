#pragma once

#include "ossa/geometry/weld.h"
#include "ossa/model/weights.h"
#include "ossa/rig/prediction/prediction.h"

namespace ossa {

/// The prediction's rows at the welded vertices, with the sum 1 and counting in its columns; empty
/// where a row has nothing above zero. Rows at sampled points are interpolated along the surface,
/// never across a gap. `skeleton` is the joints' places.
std::vector<Weights> spread_prediction(const Prediction& prediction, const WeldedMesh& mesh,
                                       std::span<const Vec3> skeleton);

}  // namespace ossa
