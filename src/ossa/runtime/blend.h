#pragma once

#include <span>

#include "ossa/base/math.h"

namespace ossa {

/// Takes `pose` a `weight` of the way to `other`, node by node, with each rotation on its shortest
/// arc. Allocates nothing.
void blend_poses(std::span<Transform> pose, std::span<const Transform> other, float weight);

}  // namespace ossa
