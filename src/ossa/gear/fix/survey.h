#pragma once

#include <span>
#include <vector>

#include "ossa/gear/checks/check_gear.h"
#include "ossa/gear/checks/overlap.h"
#include "ossa/gear/fix/fix.h"

namespace ossa::clipping {

/// How one item, without those over it, does on every frame of one shape.
struct Survey {
  ShapedBody body;
  std::vector<Overlap> overlaps;
  /// Parallel to each overlap's vertices: whether it comes through on any frame.
  std::vector<std::vector<bool>> troubled;
  /// The few frames to solve on, ascending: the standing pose, the worst of each clip, those
  /// on which most vertices are at their deepest, and some of every sort.
  std::vector<FrameOfClip> hard_frames;
  ClippingLevels worst;
  float mean_square = 0;  ///< Of the frames' percents.
};

/// The hard frames of `earlier`, which may be null, are kept, so that what was mended stays so.
Survey survey(const Scene& scene, const Outfit& outfit, int item, const ShapeMix& shape,
              std::span<const FrameOfClip> frames, const Survey* earlier);

}  // namespace ossa::clipping
