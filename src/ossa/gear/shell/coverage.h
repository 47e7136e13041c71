#pragma once

#include "ossa/gear/garment/dummy.h"
#include "ossa/gear/shell/design.h"

namespace ossa::tailoring {

/// For each vertex of the skin, about how far it is inside the design's nearest hem; negative where
/// it is not covered. Hems are planes wherever the body lets them be.
std::vector<float> shell_coverage(const Wearer& wearer, const Skeleton& skeleton,
                                  const SurfaceGraph& skin, const ShellDesign& design);

/// For each vertex of the skin, its weight on bones of which this is true.
std::vector<float> weight_on(const Skeleton& skeleton, const std::function<bool(Role)>& counts);

}  // namespace ossa::tailoring
