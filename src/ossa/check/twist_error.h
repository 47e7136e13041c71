#pragma once

#include <optional>

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// What a forearm's skin does when only the wrist turns, as in captured motion.
struct ForearmResponse {
  /// How far its turn is from an even ramp between elbow and wrist, as a root mean square.
  float twist_error_rad = 0;
  float girth_lost = 0;  ///< The largest share of its distance from the bone that a vertex loses.
  /// How far its middle moves when the wrist bends by the same angle instead of rolling.
  float bend_felt_m = 0;
  float widest_gap = 0;  ///< The longest share of it that has no vertex.
};

/// Turns the hand from the rest pose, with the joints that Ossa drives following. Empty where there
/// is no hand, or no skin on the forearm.
std::optional<ForearmResponse> measure_forearm(const Scene& scene, const Humanoid& body, Side side,
                                               float angle_rad);

}  // namespace ossa
