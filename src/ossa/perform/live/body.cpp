#include "ossa/perform/live/body.h"

#include <set>

#include "ossa/motion/plan.h"

namespace ossa::perform {
namespace {

using Part = JointPlace::Part;
using Reach = JointPlace::Reach;

std::vector<JointPlace> find_places(const Humanoid& body, const RetargetPlan& plan) {
  std::map<NodeIndex, JointPlace> named;
  for (std::size_t i = 0; i < body.spine.size(); ++i) {
    named[body.spine[i]] = {Part::spine, Reach::trunk, (i + 1.0f) / body.spine.size()};
  }
  for (std::size_t i = 0; i < body.neck.size(); ++i) {
    named[body.neck[i]] = {Part::head, Reach::trunk, 1 + (i + 1.0f) / (body.neck.size() + 1)};
  }
  named[body[Role::head]] = {Part::head, Reach::trunk, 2};
  const float chest = body.spine.empty() ? 0 : 1;
  for (const Side side : both_sides) {
    named[body[on(side, Role::left_eye)]] = {Part::head, Reach::eye, 2};
    named[body[on(side, Role::left_shoulder)]] = {arm_part(side), Reach::trunk, chest};
    named[body[arm(side).upper]] = {arm_part(side), Reach::upper_arm, chest};
    named[body[arm(side).lower]] = {arm_part(side), Reach::forearm, chest};
    named[body[leg(side).upper]] = {};
  }
  std::vector<JointPlace> places;
  for (const PlanJoint& joint : plan.joints) {
    const PlanIndex above = joint.pin.joint != none ? joint.pin.joint : joint.parent;
    const JointPlace inherited = above == none ? JointPlace() : places[above];
    places.push_back(named.contains(joint.node) ? named[joint.node] : inherited);
  }
  return places;
}

/// Joints that hang from the root, as IK handles do, would keep a clip's travel, and are left out.
void find_extras(const Scene& scene, std::span<const Clip* const> own_clips, Body& body) {
  const std::vector<PlanIndex> nearest = nearest_plan_joints(scene, body.plan);
  std::set<NodeIndex> nodes;
  std::set<MorphIndex> morphs;
  for (const Clip* clip : own_clips) {
    for (const NodeChannel& channel : clip->channels) {
      if (nearest[channel.node] == none) continue;
      const PlanJoint& holder = body.plan.joints[nearest[channel.node]];
      if (holder.travels && holder.node != channel.node) nodes.insert(channel.node);
    }
    for (const MorphChannel& channel : clip->morph_channels) morphs.insert(channel.morph);
  }
  body.extra_nodes.assign(nodes.begin(), nodes.end());
  body.extra_morphs.assign(morphs.begin(), morphs.end());
}

}  // namespace

Body::Body(const Character& character, std::span<const Clip* const> own_clips)
    : plan(make_plan(character.rig, character.rig)),
      heading(std::exchange(plan.heading, Quat())),
      places(find_places(character.rig.body, plan)),
      sole_probes(character.shape.soles),
      mm(character.rig.mm()),
      still(character.rig.reference.modelled),
      segments(character.segments) {
  const Rig& rig = character.rig;
  const Scene& scene = *rig.scene;
  // A plan leaves out a finger that has one joint at its source, but clips may have come from
  // another skeleton.
  for (PlanJoint& joint : plan.joints) {
    joint.driven |= std::ranges::count(rig.body.roles.values, joint.node) > 0;
  }
  pelvis = pelvis_centre(rig.body, rig.reference.world);
  head = rig.at(rig.body.has(Role::head) ? rig.body[Role::head] : chest_of(rig.body));

  PlanPose standing(plan);
  standing.pelvis = pelvis;
  place_joints(plan, standing);
  std::vector<Vec3> skull;
  character.shape.head.place(standing.world, skull);
  constexpr float eye_level = 0.4f;  // From the head's joint to its crown.
  if (!skull.empty()) head.y = glm::mix(head.y, std::ranges::max(skull, {}, &Vec3::y).y, eye_level);
  for (const Side side : both_sides) {
    const int i = static_cast<int>(side);
    soles[i] = Sole(sole_probes[i], limb(leg(side)), standing);
  }
  const std::vector<bool> on_jaw = nodes_below(scene, rig.body[Role::jaw]);
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    parents.push_back(scene.nodes[n].parent);
    if (on_jaw[n] || std::ranges::count(plan.joints, n, &PlanJoint::node) == 0)
      unplanned.push_back(n);
  }
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    still_morphs.push_back(scene.morphs[m].rest_weight);
    if (scene.morphs[m].driver) correctives.emplace_back(m, *scene.morphs[m].driver);
  }
  find_extras(scene, own_clips, *this);
}

}  // namespace ossa::perform
