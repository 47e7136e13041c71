#include "ossa/humanoid/segments.h"

#include "ossa/humanoid/anatomy.h"
#include "ossa/model/pose.h"

namespace ossa {
namespace {

/// The last joint of the upper segment on the way to the lower one.
NodeIndex last_of_upper(const Scene& scene, const Humanoid& body, const Limb& limb) {
  NodeIndex node = scene.nodes[body[limb.lower]].parent;
  while (node != body[limb.upper] &&
         std::ranges::count(body.twists, node, &TwistJoint::node) == 0) {
    node = scene.nodes[node].parent;
  }
  return node;
}

/// Importers put plain nodes between joints to hold pivots, and those may carry the rotation.
NodeIndex joint_above(const Scene& scene, const Humanoid& body, const Limb& limb) {
  NodeIndex node = scene.nodes[body[limb.upper]].parent;
  while (node != none && scene.nodes[node].kind != scene.nodes[body[limb.upper]].kind) {
    node = scene.nodes[node].parent;
  }
  return node != none ? node : limb.is_leg ? body[Role::hips] : chest_of(body);
}

void add_followers(const Scene& scene, const Pose& bind, LimbSegment& segment) {
  for (NodeIndex n = segment.joint + 1; n < std::ssize(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    if (node.parent != segment.joint) continue;
    const Follower follower{n, node.drive.share, bind[n]};
    if (node.drive.kind == Drive::Kind::twist) segment.twists.push_back(follower);
    if (node.drive.kind == Drive::Kind::half_angle) segment.half_angle = follower;
  }
  std::ranges::stable_sort(segment.twists, {}, &Follower::share);
}

}  // namespace

std::vector<LimbSegment> limb_segments(const Scene& scene, const Humanoid& body) {
  const Pose bind = bind_pose(scene).local;
  const std::vector<Transform> world = world_transforms(scene, bind);
  std::vector<LimbSegment> segments;
  const auto add = [&](LimbSegment segment, Vec3 end, Vec3 neutral_direction) {
    const Transform& joint = world[segment.joint];
    const Quat swing = turn_between(end - joint.translation, neutral_direction);
    segment.span = local_point(joint, end);
    segment.neutral = local_rotation(world[segment.before], swing * joint.rotation);
    segment.after_neutral = local_rotation(joint, world[segment.after].rotation);
    add_followers(scene, bind, segment);
    segments.push_back(std::move(segment));
  };
  for (const Limb& limb : all_limbs) {
    if (!body.has(limb.lower)) continue;
    const auto [root, middle, end] = limb_joints(body, limb, world);
    if (!std::isnormal(distance(root, middle) * distance(middle, end))) continue;
    const NodeIndex last = last_of_upper(scene, body, limb);
    const NodeIndex lower = body[limb.lower];
    // Roll has no meaning opposite the neutral direction. An arm can point straight up, but not
    // through the chest, so its neutral is out to the side however it was modelled.
    const Vec3 outward = root - world[body[opposite(limb.upper)]].translation;
    add({limb, false, joint_above(scene, body, limb), body[limb.upper], last}, middle,
        limb.is_leg ? middle - root : outward);
    add({limb, true, last, lower, body.has(limb.end) ? body[limb.end] : lower}, end, end - middle);
  }
  return segments;
}

}  // namespace ossa
