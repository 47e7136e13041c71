#pragma once

#include <string>
#include <vector>

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

struct FixOptions {
  float margin_m = 0.004f;  ///< On a body of 1.75 m.
  int most_passes = 3;
  /// The nodes of the items to fix; all if there are none.
  std::vector<NodeIndex> items;
};

/// The worst frame's percents, as the checks of those names measure them.
struct ClippingLevels {
  float show_through = 0;
  float layers = 0;
  float holes = 0;
};

inline ClippingLevels worse_of(ClippingLevels a, ClippingLevels b) {
  return {std::max(a.show_through, b.show_through), std::max(a.layers, b.layers),
          std::max(a.holes, b.holes)};
}

/// What was done to an item on one shape, or the most on any.
struct ShapeFix {
  std::string morph;
  ClippingLevels before;
  ClippingLevels after;
  float mean_offset_m = 0;  ///< Over the whole item, by area.
  float largest_offset_m = 0;
  float moved_share = 0;  ///< Of its area, by over a millimetre.
};

/// An item is measured without the items over it, since it may be worn so, and after those under it
/// have been fixed.
struct ItemFix {
  std::string item;
  ShapeFix overall;
  std::vector<ShapeFix> shapes;  ///< The base first.
  float reweighted_share = 0;    ///< Of its area. Above zero, some clipping was a pose's doing.
  int passes = 0;                ///< That were kept.
  std::string undone;            ///< Why a last pass was not; empty if all were.
};

struct FixReport {
  std::vector<ItemFix> items;  ///< From the inside out.
  bool used_test_poses = false;
};

/// Changes each item, from the inside out, as little as will keep what is under it from showing on
/// any frame of any shape: its weights where a pose is to blame, and then its surface. The body and
/// the clips are not touched. A scene without clips is put through `test_poses`.
FixReport fix_gear(Scene& scene, const Humanoid& body, const FixOptions& options = {});

}  // namespace ossa
