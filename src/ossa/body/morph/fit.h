#pragma once

#include <vector>

#include "ossa/body/morph/design.h"
#include "ossa/body/morph/register.h"
#include "ossa/body/morph/unpose.h"

namespace ossa::morphing {

/// A base in the shape of a design. Points are on the stage, in the base's pose, on its floor.
struct FittedShape : PosedShape {
  /// The skin as it was laid on the design, before hands, eyes and folds were put right.
  std::vector<Vec3> surface;
  std::vector<Vec3> joints;  ///< Of each node.
  bool exact = false;        ///< Whether the vertices were the design's own, and needed no search.
};

/// `scene` is the one that `base` was made from, and `target` the design's outer skin.
FittedShape fit_design(const Scene& scene, const MorphBase& base, const Design& design,
                       const OuterSkin& target, const RegisterOptions& options);

}  // namespace ossa::morphing
