#pragma once

#include <string>

#include "ossa/gear/props/design.h"
#include "ossa/gear/wearer.h"

namespace ossa {

/// From the skin to the outside of a strap. Torso garments stay under 18 mm, so that straps clear
/// those that they were never fitted over.
inline constexpr float strap_reach_m = 0.022f;

struct StrapOptions {
  std::string name;
  StrapKind kind = StrapKind::shoulders;
  float width = PropDesign().strap_width;  ///< As a share of the wearer's height.
  Vec3 color = PropDesign().strap_color;
  Side shoulder = Side::right;  ///< That a diagonal strap passes over.
};

/// Adds taut straps round the trunk, over the garments and straps that it wears, with the skin's
/// weights and morphs. Returns their node, or `none` if the body has no trunk where they would run.
NodeIndex add_straps(Scene& scene, const Wearer& wearer, const StrapOptions& options);

}  // namespace ossa
