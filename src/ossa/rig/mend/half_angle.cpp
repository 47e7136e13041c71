#include "ossa/rig/mend/half_angle.h"

#include "ossa/humanoid/reference.h"
#include "ossa/humanoid/segments.h"
#include "ossa/rig/mend/limb_skin.h"
#include "ossa/rig/mend/rest_shape.h"
#include "ossa/rig/mend/twist_joints.h"
#include "ossa/runtime/drive.h"

namespace ossa {
namespace {

using namespace mending;

/// Less shared weight than this, on every vertex, is a hard edge between rigid parts.
constexpr float least_shared = 0.05f;

/// At rest it stands half-way between the two bones, with X along the hinge and Y along the bone.
Node half_angle_node(const Scene& scene, const LimbSegment& segment,
                     const ReferencePose& reference) {
  const Transform& lower = reference.world[segment.joint];
  const Vec3 hinge = local_point(lower, lower.translation + hinge_axis(segment.limb));
  const std::vector<Transform> rest = world_transforms(scene, rest_pose(scene).local);
  const SegmentTurn turn = read_turn(segment, rest);
  const Quat bent = turn.swing * turn_about(unit(segment.span), turn.own_rad);
  const Quat rotation = from_rotation_vector(to_rotation_vector(bent) / -2.0f) *
                        turn_between(axis_y, axis_x, segment.span, hinge);
  Node node{
      follower_name(scene, segment.joint, "helper"), segment.joint, {Vec3(0), normalize(rotation)}};
  while (find_node(scene, node.name) != none) node.name += '_';
  node.drive.kind = Drive::Kind::half_angle;
  return node;
}

}  // namespace

std::vector<NodeIndex> add_half_angle_joints(Scene& scene, const Humanoid& body) {
  const std::vector<LimbSegment> segments = limb_segments(scene, body);
  const ReferencePose reference = reference_pose(scene, body);
  std::vector<Weights> weights = skin_weights(scene);
  std::vector<NodeIndex> added;
  for (std::size_t s = 1; s < segments.size(); s += 2) {
    const LimbSegment& segment = segments[s];
    const std::vector<NodeIndex> upper = joints_of(body, segments[s - 1]);
    const std::vector<NodeIndex> lower = joints_of(body, segment);
    const auto shared = [&](const Weights& it) {
      return std::min(weight_on(it, upper), weight_on(it, lower));
    };
    const auto is_shared = [&](const Weights& it) { return shared(it) >= least_shared; };
    if (segment.half_angle || std::ranges::none_of(weights, is_shared)) continue;

    added.push_back(add_follower(scene, half_angle_node(scene, segment, reference),
                                 std::array{segment.joint, segment.before}));
    for (Weights& vertex : weights) {
      const float taken = shared(vertex);
      if (taken == 0) continue;
      scale_weights(vertex, upper, 1 - taken / weight_on(vertex, upper));
      scale_weights(vertex, lower, 1 - taken / weight_on(vertex, lower));
      add_weight(vertex, added.back(), 2 * taken);
    }
  }
  if (added.empty()) return added;
  reweight(scene, std::move(weights));
  spread_twist_weights(scene, body);
  bake_all_followers(scene, body);
  return added;
}

}  // namespace ossa
