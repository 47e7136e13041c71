#pragma once

#include <string>
#include <vector>

#include "ossa/check/check.h"
#include "ossa/gear/checks/check_gear.h"

namespace ossa {

/// Those of the body, and then those of gear.
std::vector<std::string> all_check_names();

/// `check_scene` for a character that may be dressed. Its gear is left out of the checks of the
/// body, to which a skirt is a torn skin, and gets checks of its own. Without gear those are
/// absent, unless they are asked for by name. `shapes` are as in GearCheckOptions.
std::vector<CheckResult> check_character(const Scene& scene, const CheckOptions& options,
                                         const std::vector<ShapeMix>& shapes = {});

}  // namespace ossa
