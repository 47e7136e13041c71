#pragma once

#include <span>
#include <vector>

#include "ossa/model/scene.h"

namespace ossa::anny {

/// ANNY cuts each limb segment in two, at a joint that is off the segment's axis by an amount that
/// depends on the body. This makes each segment one bone, so that every body gets the same twist
/// joints. Nothing moves. Returns the joints that were between, which now carry nothing.
std::vector<NodeIndex> join_limb_halves(Scene& scene);

void remove_joints(Scene& scene, std::span<const NodeIndex> idle);

}  // namespace ossa::anny
