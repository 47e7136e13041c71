#pragma once

#include <vector>

#include "ossa/model/scene.h"

namespace ossa {

/// The first key of a curve that is NaN, infinite, or a rotation of no length.
struct BadKey {
  int clip = none;
  NodeIndex node = none;  ///< `none` on a morph's curve.
  float time_s = 0;
  int count = 0;  ///< Of such keys in the curve.
};

/// Gives each such key the value of the one before, so that the rest of its clip can be measured.
std::vector<BadKey> patch_bad_keys(Scene& scene);

}  // namespace ossa
