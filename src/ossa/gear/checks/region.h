#pragma once

#include <array>
#include <string>
#include <vector>

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa::clipping {

/// Five parts of the trunk, and six of each side.
inline constexpr int region_count = 17;

/// "chest", "left thigh".
std::string region_name(int region);

/// The region of the body that each node's skin belongs to.
std::vector<int> regions_of_nodes(const Scene& scene, const Humanoid& body);

}  // namespace ossa::clipping
