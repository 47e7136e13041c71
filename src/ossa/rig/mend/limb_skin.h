#pragma once

#include <span>
#include <string>
#include <vector>

#include "ossa/model/drivers.h"
#include "ossa/model/weights.h"

// What the steps that change a limb's joints and weights share.
namespace ossa::mending {

/// The segment's own joint, then all its twist joints. Their skin is the segment's.
std::vector<NodeIndex> joints_of(const Humanoid& body, const LimbSegment& segment);

float weight_on(const Weights& weights, std::span<const NodeIndex> joints);
void scale_weights(Weights& weights, std::span<const NodeIndex> joints, float factor);

/// The weight on `top` and all below it.
float weight_below(const Scene& scene, const Weights& weights, NodeIndex top);

/// How far along a segment each vertex lies in the bind pose: 0 at its joint, 1 at its far end.
class SkinStations {
 public:
  explicit SkinStations(const Scene& scene);

  float along(const LimbSegment& segment, std::size_t vertex) const;
  std::size_t vertex_count() const { return positions_.size(); }

 private:
  std::vector<Transform> world_;
  std::vector<Vec3> positions_;
};

/// "lowerarm_l" with "twist_01" is "lowerarm_twist_01_l".
std::string follower_name(const Scene& scene, NodeIndex joint, std::string_view part);

/// Adds a joint to the scene, and to every skin that has the first of `like`. It is bound so that
/// at rest it moves skin as the mean of those joints does, so handing it their weight moves
/// nothing.
NodeIndex add_follower(Scene& scene, Node node, std::span<const NodeIndex> like);

}  // namespace ossa::mending
