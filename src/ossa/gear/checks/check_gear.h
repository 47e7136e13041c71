#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/check/limits.h"
#include "ossa/check/result.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// In the order of the results.
inline constexpr std::array<std::string_view, 4> gear_check_names{"show_through", "holes", "layers",
                                                                  "floating"};

/// The weights of some shape morphs; none for the base.
using ShapeMix = std::vector<MorphWeight>;

struct GearCheckOptions {
  /// Positions in the scene's clips; all if not given.
  std::optional<std::vector<int>> clips;
  CheckLimits limits;
  /// With none: the base, each shape morph, and the mix in which the scene stands.
  std::vector<ShapeMix> shapes;
  /// The nodes of the items to measure; all if there are none. The others are still worn.
  std::vector<NodeIndex> items;
};

/// The mix in which the scene stands.
ShapeMix present_shape(const Scene& scene);
/// "base", "heavy" or "heavy=0.5,strong=0.3".
std::string shape_label(const ShapeMix& shape);

/// One result for each of `gear_check_names`, in percent: of each item, on each shape, standing and
/// on every frame. One with nothing to look at is `unchecked`.
std::vector<CheckResult> check_gear(const Scene& scene, const Humanoid& body,
                                    const GearCheckOptions& options = {});

}  // namespace ossa
