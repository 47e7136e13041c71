#pragma once

#include <string_view>

#include "ossa/gear/garment/dummy_fit.h"

namespace ossa::tailoring {

/// One guess at where a garment belongs.
struct Placement {
  Transform to_stage;  ///< From the garment's own space.
  DummyPose pose;
  std::string_view place;
  float doubt = 0;  ///< Added to the misfit, for odd units, axes and origins.
};

/// Metres in each unit that modellers use.
inline constexpr std::array usual_units{1.0f, 0.1f, 0.01f, 0.001f, 0.0254f};

/// What `place` may be: "head", "chest", "left_hand", ...
std::vector<std::string> place_names();

/// Tries the garment on every part of the dummy, or on those of one `place`, in the usual modelling
/// poses and at every likely size, and returns the few that are worth a closer fit. `height` is the
/// wearer's.
std::vector<Placement> likely_placements(const Dummy& dummy, const GarmentSamples& samples,
                                         std::string_view place, float height);

}  // namespace ossa::tailoring
