#pragma once

#include <optional>
#include <span>

#include "ossa/report/markup.h"

namespace ossa::html {

/// A value over time, from zero up.
struct TimePlot {
  std::span<const float> values;
  float start_s = 0;
  float step_s = 0;
  std::optional<float> limit;  ///< Drawn as a dashed line.
};

/// As SVG. A long series is thinned to its peaks, so that no spike is lost.
Markup time_plot(const TimePlot& plot);

}  // namespace ossa::html
