#pragma once

#include <array>
#include <optional>
#include <span>

#include "ossa/gear/checks/overlap.h"
#include "ossa/gear/checks/region.h"

namespace ossa::clipping {

/// One measure of one item on one frame.
struct Finding {
  float percent = 0;
  std::array<float, region_count> by_region{};  ///< Each region's part of that.
  // Where most of it is.
  int region = none;
  NodeIndex joint = none;
  std::optional<Vec3> position;
  float depth_m = 0;  ///< Of the deepest poke; or the narrowest gap under what floats.
};

/// The share of `whole` that some of an overlap's vertices make up, given as positions in `under`.
/// It is the larger of the shares by area and by number, so that neither one coarse patch nor ten
/// small toes can go unnoticed.
Finding share_of(Moment& moment, const Overlap& overlap, std::span<const int> faults, Extent whole);

/// How much of the inner layer is seen through the outer.
Finding find_pokes(Moment& moment, const Overlap& overlap, std::span<const Sighting> sightings);

}  // namespace ossa::clipping
