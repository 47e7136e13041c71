#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/check/bad_keys.h"
#include "ossa/check/limits.h"
#include "ossa/check/result.h"
#include "ossa/humanoid/presets.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

struct CheckOptions {
  std::vector<std::string> checks;  ///< Of `check_names()`; all if there are none.
  /// Positions in the scene's clips; all if not given.
  std::optional<std::vector<int>> clips;
  CheckLimits limits;
  std::optional<Humanoid> humanoid;      ///< Searched for if not given.
  std::optional<SkeletonFamily> family;  ///< What `rest_pose` compares with.
  /// On one vertex; more fail. If not given, more than `usual_influences` warn.
  std::optional<int> most_influences;
  std::vector<BadKey> bad_keys;  ///< Patched when the scene was read, for `clip` to report.
};

/// In the order of the results.
std::vector<std::string> check_names();

/// Whether the check of that name looks at clips, rather than at the rig alone.
bool is_motion_check(std::string_view name);

/// One result for each check that was asked for. The clips are played once, every frame at their
/// own rates, under the scene's skinning rule and its morphs' rest weights. An unknown name is an
/// Error that lists the known.
std::vector<CheckResult> check_scene(const Scene& scene, const CheckOptions& options = {});

}  // namespace ossa
