#include "ossa/runtime/run_plan.h"

#include "ossa/runtime/drive.h"

namespace ossa {
namespace {

Quat read_turn(const RetargetPlan& plan, const SourceBone& bone, std::span<const Transform> world) {
  const Transform& joint = world[bone.node];
  Quat turn = joint.rotation * bone.from_reference;
  if (bone.aim.node != none) {
    const Vec3 aim = transform_point(world[bone.aim.node], bone.aim.offset);
    turn = turn_between(turn * bone.axis, aim - joint.translation) * turn;
  }
  turn = normalize(conjugate(plan.source_heading) * turn);
  return plan.mirror ? through_scale(turn, {-1, 1, 1}) : turn;
}

Vec3 position_of(const PlanAnchor& anchor, const PlanPose& pose) {
  return transform_point(pose.world[anchor.joint], anchor.offset);
}

const Transform& parent_of(const PlanJoint& joint, const PlanPose& pose) {
  static const Transform identity;
  return joint.parent == none ? identity : pose.world[joint.parent];
}

void drive_twist(const TwistDriver& driver, float& roll_rad, std::span<Quat> turns) {
  const Quat before = turns[driver.before];
  const Quat segment = turns[driver.segment];
  const float own = twist_angle(conjugate(before) * segment, driver.axis);
  const float beyond =
      driver.after == none ? 0 : twist_angle(conjugate(segment) * turns[driver.after], driver.axis);
  roll_rad = continue_roll(own + beyond, roll_rad);
  for (const auto [joint, share] : driver.shares) {
    turns[joint] = segment * turn_about(driver.axis, share * roll_rad - own);
  }
}

}  // namespace

PlanPose::PlanPose(const RetargetPlan& plan)
    : turns(plan.joints.size()),
      local(plan.joints.size()),
      world(plan.joints.size()),
      rolls_rad(plan.twists.size()) {
  // Scales never change, and nor does the rest of a joint that nothing drives.
  for (std::size_t i = 0; i < plan.joints.size(); ++i) {
    local[i] = plan.joints[i].modelled;
    world[i] = parent_of(plan.joints[i], *this) * local[i];
  }
}

Vec3 from_source(const RetargetPlan& plan, Vec3 point) {
  return conjugate(plan.source_heading) * point * Vec3(plan.mirror ? -1 : 1, 1, 1);
}

void read_source(const RetargetPlan& plan, std::span<const Transform> source_world,
                 PlanPose& pose) {
  for (const TurnLink& link : plan.links) {
    Quat& turn = pose.turns[link.joint] = read_turn(plan, link.from, source_world);
    if (link.blend > 0) turn = slerp(turn, read_turn(plan, link.to, source_world), link.blend);
  }
  const auto [left, right] = plan.source_thighs;
  const Vec3 pelvis = (source_world[left].translation + source_world[right].translation) / 2.0f;
  pose.pelvis = plan.pelvis_scale * from_source(plan, pelvis) + plan.pelvis_offset;
}

void place_joints(const RetargetPlan& plan, PlanPose& pose, Detail detail) {
  const auto count = static_cast<PlanIndex>(plan.joints.size());
  for (PlanIndex i = 0; i < count; ++i) {
    const PlanJoint& joint = plan.joints[i];
    if (joint.detail > detail) continue;
    const Transform& parent = parent_of(joint, pose);
    Transform& world = pose.world[i];
    world.translation = joint.pin.joint != none
                            ? position_of(joint.pin, pose)
                            : transform_point(parent, joint.modelled.translation);
    const bool driven = joint.driven && (!joint.is_twist || detail == Detail::twisted);
    world.rotation = driven ? pose.turns[i] * joint.reference : (parent * joint.modelled).rotation;
    if (i == plan.root) world.translation += pose.root;
  }
  const auto hip = [&](Side side) {
    return pose.world[plan.limbs[leg(side).index()].upper].translation;
  };
  const Vec3 shift = pose.pelvis - (hip(Side::left) + hip(Side::right)) / 2.0f;
  for (PlanIndex i = 0; i < count; ++i) {
    if (plan.joints[i].travels && plan.joints[i].detail <= detail) {
      pose.world[i].translation += shift;
    }
  }
}

LimbPoints limb_points(const PlanLimb& limb, const PlanPose& pose) {
  const Vec3 end = position_of(limb.tip, pose);
  return {pose.world[limb.upper].translation,
          limb.lower == none ? end : pose.world[limb.lower].translation, end};
}

void reach(const PlanLimb& limb, Vec3 goal, PlanPose& pose) {
  Quat& upper = pose.turns[limb.upper];
  const LimbTurns turns = reach(limb_points(limb, pose), upper * limb.hinge, goal);
  upper = normalize(turns.upper * upper);
  if (limb.lower != none) pose.turns[limb.lower] = normalize(turns.lower * pose.turns[limb.lower]);
}

void finish_pose(const RetargetPlan& plan, PlanPose& pose) {
  for (std::size_t i = 0; i < plan.twists.size(); ++i) {
    drive_twist(plan.twists[i], pose.rolls_rad[i], pose.turns);
  }
  for (Quat& turn : pose.turns) turn = plan.heading * turn;
  pose.pelvis = plan.heading * pose.pelvis;
  pose.root = plan.heading * pose.root;
  place_joints(plan, pose, Detail::twisted);
  for (PlanIndex i = 0; i < std::ssize(plan.joints); ++i) {
    const PlanJoint& joint = plan.joints[i];
    const Transform& parent = parent_of(joint, pose);
    if (joint.driven) pose.local[i].rotation = local_rotation(parent, pose.world[i].rotation);
    if (plan.is_translated(i)) {
      pose.local[i].translation = local_point(parent, pose.world[i].translation);
    }
  }
}

void write_pose(const RetargetPlan& plan, const PlanPose& pose, std::span<Transform> out_local) {
  for (std::size_t i = 0; i < plan.joints.size(); ++i) {
    out_local[plan.joints[i].node] = pose.local[i];
  }
}

}  // namespace ossa
