#pragma once

#include "ossa/geometry/weld.h"
#include "ossa/rig/prediction/prediction.h"

namespace ossa {

/// Brings a prediction's joints and points onto the mesh. Networks work in a unit box, often with Z
/// up; the points, if there are any, show the scale, shift and quarter turns that undo that. A
/// prediction that is of another mesh, or lies elsewhere, is an Error.
void align_prediction(Prediction& prediction, const WeldedMesh& mesh, Warnings& warnings);

}  // namespace ossa
