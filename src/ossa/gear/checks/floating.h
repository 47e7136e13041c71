#pragma once

#include <vector>

#include "ossa/gear/checks/finding.h"

namespace ossa::clipping {

/// A point on the side of an item that faces its wearer.
struct UnderPoint {
  std::uint32_t triangle = 0;
  Vec3 shares;
  Vec3 toward;  ///< To the nearest of what it might rest on, in its triangle's own axes.
};

/// The side of an item that could rest on something, sampled evenly by area.
struct Underside {
  int item = none;
  std::vector<int> supports;  ///< The skin and the items under it; a strap is no support.
  std::vector<UnderPoint> points;
};

Underside find_underside(const Outfit& outfit, int item);

/// The share of the underside that touches nothing, placed where the item comes nearest to resting.
Finding find_floating(Moment& moment, const Underside& underside);

}  // namespace ossa::clipping
