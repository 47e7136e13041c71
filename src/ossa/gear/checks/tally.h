#pragma once

#include <span>
#include <vector>

#include "ossa/gear/checks/check_gear.h"
#include "ossa/gear/checks/finding.h"

namespace ossa::clipping {

/// In the order of `gear_check_names`.
enum class GearCheck { show_through, holes, layers, floating };

/// One measure of one item on one shape.
struct Track {
  GearCheck check = GearCheck::show_through;
  int item = none;  ///< Its layer.
  int inner = skin_layer;
  std::size_t samples = 0;  ///< On each frame.
  std::vector<Finding> frames;
};

/// Turns findings into results. Every track has the same frames: standing, then clip after clip.
class Tally {
 public:
  Tally(const Scene& scene, const Outfit& outfit, const CheckLimits& limits,
        std::span<const FrameOfClip> frames);

  void add(const ShapeMix& shape, const Track& track);
  std::vector<CheckResult> finish() &&;

 private:
  Place place_of(const ShapeMix& shape, const Track& track, std::size_t frame) const;

  const Scene& scene_;
  const Outfit& outfit_;
  const CheckLimits& limits_;
  std::span<const FrameOfClip> frames_;
  std::vector<ClipResult> blank_clips_;
  std::vector<CheckResult> results_;
};

}  // namespace ossa::clipping
