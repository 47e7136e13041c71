#pragma once

#include <vector>

#include "ossa/body/morph/design.h"

namespace ossa::morphing {

/// How one segment of the base lies in a design, going by joints alone.
struct SegmentGuess {
  Vec3 pivot;
  Quat turn;
  Mat3 stretch;  ///< Before the turn.
};

/// Points each limb at the design's next joint, and sizes the trunk and the head. Rigs disagree on
/// where the spine's joints belong, so only those of the limbs are used.
std::vector<SegmentGuess> first_guess(const MorphBase& base, const Design& design);

}  // namespace ossa::morphing
