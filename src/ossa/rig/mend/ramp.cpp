#include "ossa/rig/mend/ramp.h"

#include "ossa/humanoid/segments.h"
#include "ossa/rig/mend/limb_skin.h"
#include "ossa/rig/mend/rest_shape.h"

namespace ossa {
namespace {

using namespace mending;

/// The ramp is exact at this roll, which spreads its error best over the 90 degrees of a wrist.
constexpr float exact_at_rad = radians(80);
constexpr float negligible = 1e-3f;

/// A mix of two rotations moves along the chord, so even weights do not give even angles.
float hand_weight_for(float along) {
  const float turned = std::clamp(along, 0.0f, 1.0f) * exact_at_rad;
  return std::sin(turned) / (std::sin(turned) + std::sin(exact_at_rad - turned));
}

}  // namespace

std::size_t ramp_forearms(Scene& scene, const Humanoid& body) {
  const SkinStations stations(scene);
  std::vector<Weights> weights = skin_weights(scene);
  std::size_t changed = 0;
  for (const LimbSegment& segment : limb_segments(scene, body)) {
    if (segment.limb.is_leg || !segment.is_lower || !body.has(segment.limb.end)) continue;
    if (!segment.twists.empty()) continue;
    const std::vector<NodeIndex> joints = joints_of(body, segment);
    for (std::size_t v = 0; v < weights.size(); ++v) {
      Weights vertex = weights[v];
      const float own = weight_on(vertex, joints);
      if (own == 0) continue;
      const float lacking =
          hand_weight_for(stations.along(segment, v)) - weight_below(scene, vertex, segment.after);
      const float moved = std::clamp(lacking, -weight_of(vertex, segment.after), own);
      scale_weights(vertex, joints, 0);
      add_weight(vertex, segment.joint, own - moved);
      add_weight(vertex, segment.after, moved);
      keep_heaviest(vertex);
      if (weight_difference(vertex, weights[v]) < negligible) continue;
      weights[v] = std::move(vertex);
      ++changed;
    }
  }
  if (changed > 0) reweight(scene, std::move(weights));
  return changed;
}

}  // namespace ossa
