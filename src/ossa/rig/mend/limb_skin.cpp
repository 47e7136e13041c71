#include "ossa/rig/mend/limb_skin.h"

#include "ossa/base/text.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/model/shaped.h"
#include "ossa/model/skin_points.h"
#include "ossa/rig/mend/rest_shape.h"

namespace ossa::mending {

std::vector<NodeIndex> joints_of(const Humanoid& body, const LimbSegment& segment) {
  std::vector<NodeIndex> joints{segment.joint};
  for (const TwistJoint& twist : body.twists) {
    if (twist.segment == segment.role()) joints.push_back(twist.node);
  }
  for (const Follower& twist : segment.twists) {
    if (std::ranges::count(joints, twist.node) == 0) joints.push_back(twist.node);
  }
  return joints;
}

float weight_on(const Weights& weights, std::span<const NodeIndex> joints) {
  float sum = 0;
  for (const auto [joint, weight] : weights) sum += std::ranges::count(joints, joint) * weight;
  return sum;
}

void scale_weights(Weights& weights, std::span<const NodeIndex> joints, float factor) {
  for (JointWeight& it : weights) {
    if (std::ranges::count(joints, it.joint) > 0) it.weight *= factor;
  }
  std::erase_if(weights, [](JointWeight it) { return it.weight <= 0; });
}

float weight_below(const Scene& scene, const Weights& weights, NodeIndex top) {
  float sum = 0;
  for (const auto [joint, weight] : weights) sum += descends_from(scene, joint, top) ? weight : 0;
  return sum;
}

SkinStations::SkinStations(const Scene& scene) {
  const Pose bind = bind_pose(scene).local;
  world_ = world_transforms(scene, bind);
  for (const SkinPoint& point : skin_points(shaped(scene), world_matrices(scene, bind))) {
    positions_.push_back(point.position);
  }
}

float SkinStations::along(const LimbSegment& segment, std::size_t vertex) const {
  const Transform& joint = world_[segment.joint];
  const Vec3 span = transform_vector(joint, segment.span);
  return dot(positions_[vertex] - joint.translation, span) / dot(span, span);
}

std::string follower_name(const Scene& scene, NodeIndex joint, std::string_view part) {
  std::string name =
      scene.nodes[joint].name.empty() ? fmt::format("joint{}", joint) : scene.nodes[joint].name;
  // Tools pair the two sides by such an ending, so it stays last.
  const bool ends_in_side = matches_glob("*_l", name) || matches_glob("*_r", name) ||
                            matches_glob("*.l", name) || matches_glob("*.r", name);
  return name.insert(name.size() - (ends_in_side ? 2 : 0), fmt::format("_{}", part));
}

NodeIndex add_follower(Scene& scene, Node node, std::span<const NodeIndex> like) {
  node.kind = NodeKind::joint;
  const NodeIndex added = add_node(scene, std::move(node));
  const std::vector<glm::dmat4> world = exact_rest_matrices(scene);
  for (Skin& skin : scene.skins) {
    glm::dmat4 sum(0);
    for (const NodeIndex joint : like) {
      const auto slot = std::ranges::find(skin.joints, joint) - skin.joints.begin();
      if (slot == std::ssize(skin.joints)) break;
      sum += world[joint] * glm::dmat4(skin.inverse_binds[slot]);
    }
    if (sum[3][3] == 0) continue;
    const glm::dmat4x3 affine(inverse(world[added]) * sum / sum[3][3]);
    skin.joints.push_back(added);
    skin.inverse_binds.emplace_back(affine);
  }
  return added;
}

}  // namespace ossa::mending
