#pragma once

#include <vector>

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// Adds a joint at each elbow and knee that bends half as far, and keys it in every clip. It takes
/// the skin that both bones share, which linear skinning would pull into the crease. Returns the
/// new joints, which come last. A joint that has one, or no shared skin, is left alone.
std::vector<NodeIndex> add_half_angle_joints(Scene& scene, const Humanoid& body);

}  // namespace ossa
