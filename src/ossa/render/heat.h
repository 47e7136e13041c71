#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "ossa/base/math.h"

namespace ossa {

/// What the colours of a heat picture mean. Values beyond its ends take their colours.
struct HeatScale {
  std::string label;  ///< "girth lost".
  float low = 0;      ///< Blue.
  float high = 1;     ///< Red.
  std::string unit;   ///< Follows each number of the legend: "%", " mm".
};

/// A value on every vertex, drawn in place of the meshes' own colours.
struct Heat {
  HeatScale scale;
  /// One value a vertex, in a Skinner's order, given each node's world matrix and the posed
  /// vertices. NaN, for what was not measured, is grey. Called from any thread; empty for no heat.
  std::function<std::vector<float>(std::span<const Mat4> world, std::span<const Vec3> positions)>
      values;
};

/// Heat that is the same in every pose.
Heat steady_heat(HeatScale scale, std::vector<float> values);

/// The linear colour of a level from 0 to 1, or of NaN.
Vec3 heat_color(float level);

}  // namespace ossa
