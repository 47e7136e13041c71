#pragma once

#include <vector>

#include "ossa/body/morph/design.h"

namespace ossa::morphing {

/// The base with each segment turned, lengthened and thickened to lie on the design's surface.
/// The design's joints are only where it starts, so they may be rough or of another convention.
std::vector<Vec3> articulate(const MorphBase& base, const Design& design, const OuterSkin& target);

}  // namespace ossa::morphing
