#include "ossa/perform/live/body.h"
#include "ossa/runtime/sample.h"
#include "ossa/runtime/world.h"

namespace ossa::perform {
namespace {

constexpr float shortest_s = 1.0f / 30;
constexpr float longest_s = 600;

/// A baked clip has left part of an upper limb's roll to its twist joints. They will be driven
/// again after IK, so the limb takes it all back.
void gather_rolls(const RetargetPlan& plan, std::span<Quat> turns) {
  for (const TwistDriver& driver : plan.twists) {
    for (const auto [joint, share] : driver.shares) {
      if (joint != driver.segment || driver.after != none || share < 0.1f) continue;
      const float kept = twist_angle(conjugate(turns[driver.before]) * turns[joint], driver.axis);
      turns[joint] *= turn_about(driver.axis, kept / share - kept);
    }
  }
}

/// Puts each turn on the side of the sphere of the frame before, or else of its parent.
void align_turns(const RetargetPlan& plan, const Posture* before, std::span<Quat> turns) {
  for (std::size_t j = 0; j < turns.size(); ++j) {
    const PlanJoint& joint = plan.joints[j];
    const PlanIndex above = joint.pin.joint != none ? joint.pin.joint : joint.parent;
    const Quat guide = before != nullptr ? before->turns[j] : above != none ? turns[above] : Quat();
    if (dot(turns[j], guide) < 0) turns[j] = -turns[j];
  }
}

Posture read_posture(const Body& body, std::span<const Transform> world, const Posture* before) {
  const RetargetPlan& plan = body.plan;
  const Quat to_own = conjugate(body.heading);
  Posture posture;
  for (const PlanJoint& joint : plan.joints) {
    const Quat turn = to_own * world[joint.node].rotation * conjugate(joint.reference);
    posture.turns.push_back(joint.travels ? normalize(turn) : Quat());
  }
  gather_rolls(plan, posture.turns);
  align_turns(plan, before, posture.turns);
  for (const Side side : both_sides) {
    const PlanLimb& limb = body.limb(leg(side));
    const Sole& sole = body.soles[static_cast<int>(side)];
    posture.pelvis += to_own * world[plan.joints[limb.upper].node].translation / 2.0f;

    FootPose& foot = posture.feet[static_cast<int>(side)];
    if (limb.end != none) foot.foot = posture.turns[limb.end];
    foot.toes = limb.toes != none ? posture.turns[limb.toes] : foot.foot;
    const Vec3 ankle =
        to_own * transform_point(world[plan.joints[limb.tip.joint].node], limb.tip.offset);
    std::vector<Vec3> points(sole.size());
    const Vec3 print =
        ankle - sole.roll({posture.turns[shin_of(limb)], foot.foot, foot.toes}, body.mm, points);
    foot.base = horizontal(print);
    foot.lift_m = std::max(print.y, 0.0f);
  }
  return posture;
}

/// How much each part takes part in a one-shot, from 0 to 1.
std::map<JointPlace::Part, float> find_activity(const Body& body, const Move& move) {
  using Part = JointPlace::Part;
  std::map<Part, float> activity;
  for (std::size_t j = 0; j < body.places.size(); ++j) {
    const auto& [part, reach, height] = body.places[j];
    const bool is_arm = part == Part::left_arm || part == Part::right_arm;
    for (const Posture& frame : move.frames) {
      const float angle = degrees(angle_between(move.frames.front().turns[j], frame.turns[j]));
      activity[part] = std::max(activity[part], is_arm ? ease(22, 40, angle) : ease(3, 9, angle));
    }
  }
  return activity;
}

}  // namespace

Move record_move(const Scene& scene, const Body& body, const Clip& clip, const Clip* own) {
  Move move{.duration_s = std::max(time_range(clip).duration_s(), shortest_s)};
  if (move.duration_s > longest_s) {
    fail("it lasts {:.0f} s, and the limit is {} s; trim it", move.duration_s, longest_s);
  }
  const int steps = std::max<int>(1, std::lround(move.duration_s * frame_rate(clip)));
  const CompiledClip compiled(scene, clip);
  const CompiledClip extras(scene, own != nullptr ? *own : Clip());
  const float own_start_s = own != nullptr ? time_range(*own).start_s : 0;
  Pose local(scene.nodes.size()), world(local);
  std::vector<float> weights(scene.morphs.size());
  move.frames.reserve(steps + 1);
  for (int f = 0; f <= steps; ++f) {
    const float time_s = move.duration_s * f / steps;
    sample_pose(compiled, time_s, local);
    local_to_world(body.parents, local, world);
    Posture posture = read_posture(body, world, f > 0 ? &move.frames.back() : nullptr);
    sample_pose(extras, own_start_s + time_s, local);
    sample_morphs(extras, own_start_s + time_s, weights);
    for (const NodeIndex node : body.extra_nodes) {
      posture.extras.push_back(own != nullptr ? local[node] : body.still[node]);
    }
    for (const MorphIndex morph : body.extra_morphs) posture.morphs.push_back(weights[morph]);
    move.frames.push_back(std::move(posture));
  }
  return move;
}

void study_one_shot(const Body& body, Move& move) {
  constexpr float chest_share = 0.7f;  // The rest keeps the sway of a walk.
  std::map<JointPlace::Part, float> activity = find_activity(body, move);
  for (const auto& [part, reach, height] : body.places) {
    const float share = part == JointPlace::Part::spine ? chest_share * height : 1;
    move.upper_body.push_back(part == JointPlace::Part::lower_body ? 0 : share * activity[part]);
  }

  PlanPose pose(body.plan);
  float furthest = -infinity;
  for (std::size_t f = 0; f < move.frames.size(); ++f) {
    pose.turns = move.frames[f].turns;
    place_joints(body.plan, pose, Detail::limbs);
    for (const Side side : both_sides) {
      const LimbPoints points = limb_points(body.limb(arm(side)), pose);
      const float out = length(horizontal(points.end - points.root));
      if (out <= furthest) continue;
      furthest = out;
      move.apex_s = move.duration_s * f / (move.frames.size() - 1);
      move.leading_arm = side;
    }
  }
  move.apex_s = std::clamp(move.apex_s, 0.2f * move.duration_s, 0.6f * move.duration_s);
}

}  // namespace ossa::perform
