#pragma once

#include <vector>

#include "ossa/body/morph/fit.h"
#include "ossa/check/result.h"

namespace ossa {

/// How far the points of one surface are from another, at human size.
struct SurfaceGap {
  float mean_mm = 0;
  float p95_mm = 0;
  float unmatched_pct = 0;  ///< Further than 10 mm.
  std::size_t samples = 0;
};

/// How well a morph, posed as its design is, lies on that design.
struct MorphQuality {
  SurfaceGap to_design;    ///< Of the base's vertices, but for those inside it and in kept hands.
  SurfaceGap from_design;  ///< Of points spread evenly over the design, but for its hands likewise.
  int folded = 0;
  std::vector<CheckResult> checks;  ///< The worse of both directions against the limits.
  /// For each vertex in the order of `skin_points`; NaN where it was not compared.
  std::vector<float> gaps_mm;
};

namespace morphing {

MorphQuality measure_fit(const MorphBase& base, const Design& design, const OuterSkin& target,
                         const FittedShape& fit);

}  // namespace morphing
}  // namespace ossa
