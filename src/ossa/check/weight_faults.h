#pragma once

#include <vector>

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

struct StrayWeight {
  VertexIndex vertex = 0;
  NodeIndex joint = none;
};

/// What `reach`, `seams` and `weights` object to, vertex by vertex, in the order of `skin_points`.
struct WeightFaults {
  std::vector<StrayWeight> strays;
  std::vector<VertexIndex> split;  ///< Copies whose weights differ from the first copy's.
  std::size_t unweighted = 0;
  std::size_t bad_sums = 0;
};

/// By the default limits. `body` may be null.
WeightFaults find_weight_faults(const Scene& scene, const Humanoid* body);

}  // namespace ossa
