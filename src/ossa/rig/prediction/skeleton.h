#pragma once

#include "ossa/rig/prediction/prediction.h"

namespace ossa {

/// Adds the predicted joints to a scene, and returns the node of each. A joint's Y axis points
/// along its bone, and its X axis is as near to its parent's as that allows.
std::vector<NodeIndex> add_predicted_skeleton(Scene& scene, const Prediction& prediction);

/// For each column of the weights, the scene's joint that it means: the one of that name, or else
/// the one in that place, or else the one in that position of `joints_of`.
std::vector<NodeIndex> match_given_skeleton(const Scene& scene, const Prediction& prediction);

}  // namespace ossa
