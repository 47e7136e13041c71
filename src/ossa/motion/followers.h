#pragma once

#include <span>
#include <vector>

#include "ossa/model/scene.h"
#include "ossa/runtime/drive.h"

namespace ossa {

/// How each segment turns on each frame of a clip, with its roll unwrapped over the whole clip.
struct SegmentHistory {
  Shared<float> times;
  std::vector<std::vector<SegmentTurn>> turns;  ///< By segment, then by frame.
};

SegmentHistory trace_segments(const Scene& scene, std::span<const LimbSegment> segments,
                              const Clip& clip);

/// Whether any joint or corrective of the scene follows from its pose.
bool has_followers(const Scene& scene);

/// Keys the followers of the segments and the scene's correctives in the clip, in place of any keys
/// that they had, so that an engine need only play it.
void bake_followers(const Scene& scene, std::span<const LimbSegment> segments, Clip& clip);

}  // namespace ossa
