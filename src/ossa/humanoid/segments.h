#pragma once

#include <vector>

#include "ossa/model/drivers.h"
#include "ossa/model/scene.h"

namespace ossa {

/// The upper and then the lower segment of each limb that has both, with the joints that follow
/// them. Neutral is the bind pose, since that is where the skin is at ease.
std::vector<LimbSegment> limb_segments(const Scene& scene, const Humanoid& body);

}  // namespace ossa
