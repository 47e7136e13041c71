#pragma once

#include <string>
#include <vector>

#include "ossa/gear/wearer.h"

namespace ossa {

/// The moment at which a clip has a held item furthest through its wearer.
struct PropStrike {
  std::string clip;
  float time_s = 0;
  std::string joint;  ///< That owns the skin which is cut.
};

/// One for each clip in which the item on `node` cuts the skin, in the shape that the scene has.
/// Hands, and the forearm that holds it, are meant to touch it and do not count.
std::vector<PropStrike> find_strikes(const Scene& scene, const Wearer& wearer, NodeIndex node);

}  // namespace ossa
