#include "ossa/gear/fix/test_poses.h"

#include "ossa/body/mannequin.h"
#include "ossa/humanoid/find.h"
#include "ossa/motion/retarget.h"

namespace ossa {
namespace {

/// Degrees from the T-pose.
struct ArmPose {
  float down = 70;
  float forward = 0;
  float elbow = 10;
};
struct LegPose {
  float forward = 0;
  float out = 0;
  float knee = 0;
  float toes_down = 0;
};
struct BodyPose {
  ArmPose arm, other_arm;
  LegPose leg, other_leg;
  float bow = 0;
  float twist = 0;
  float lean = 0;
};

constexpr BodyPose poses[] = {
    {},
    {{75, -35, 30}, {75, 35, 50}, {30, 0, 5, -10}, {-20, 0, 25, 25}, 5, 10},      // Walk.
    {{70, -55, 90}, {70, 50, 110}, {75, 0, 70, 0}, {-35, 0, 90, 35}, 20, 15},     // Sprint.
    {{70, 30, 70}, {70, 30, 70}, {90, 10, 90, 0}, {90, 10, 90, 0}, 5},            // Sit.
    {{60, 40, 100}, {60, 10, 60}, {110, 15, 130, -25}, {55, 5, 120, -25}, 35},    // Crouch.
    {{-50, 20, 20}, {20, 80, 20}, {10, 30, 10, 0}, {0, 10, 0, 0}, -10, 0, 20},    // Reach.
    {{10, 110, 60}, {20, -30, 30}, {50, 25, 60, -15}, {-25, 20, 10, 0}, 15, 45},  // Swing.
};
constexpr float seconds_a_pose = 0.2f;

/// The mannequin's joints under one pose, with `side` leading.
Pose strike(const Rig& rig, const BodyPose& pose, Side side) {
  Pose local = rig.reference.local;
  const auto turn = [&](NodeIndex node, Vec3 axis, float angle_deg) {
    const Vec3 own_axis = conjugate(rig.reference.world[node].rotation) * axis;
    local[node].rotation = local[node].rotation * turn_about(own_axis, radians(angle_deg));
  };
  const Humanoid& body = rig.body;
  for (const NodeIndex joint : body.spine) {
    const float share = 1 / static_cast<float>(body.spine.size());
    turn(joint, axis_x, share * pose.bow);
    turn(joint, axis_y, share * sign_of(side) * -pose.twist);
    turn(joint, axis_z, share * sign_of(side) * pose.lean);
  }
  for (const Side it : both_sides) {
    const float sign = sign_of(it);
    const auto [down, ahead, elbow] = it == side ? pose.arm : pose.other_arm;
    turn(body[arm(it).upper], axis_z, sign * -down);
    turn(body[arm(it).upper], axis_y, sign * -ahead);
    turn(body[arm(it).lower], axis_y, sign * -elbow);
    const auto [forward, out, knee, toes_down] = it == side ? pose.leg : pose.other_leg;
    turn(body[leg(it).upper], axis_x, -forward);
    turn(body[leg(it).upper], axis_z, sign * out);
    turn(body[leg(it).lower], axis_x, knee);
    turn(body[leg(it).end], axis_x, toes_down);
  }
  return local;
}

}  // namespace

Clip test_poses(const Scene& scene, const Humanoid& body) {
  const Scene mannequin = make_mannequin();
  const Rig source = measure_rig(mannequin, *find_humanoid(mannequin).humanoid);
  std::vector<Pose> keys;
  std::vector<float> times;
  for (const BodyPose& pose : poses) {
    for (const Side side : both_sides) {
      times.push_back(seconds_a_pose * static_cast<float>(keys.size()));
      keys.push_back(strike(source, pose, side));
    }
  }
  Clip clip{"test poses"};
  for (NodeIndex n = 0; n < std::ssize(mannequin.nodes); ++n) {
    std::vector<Quat> turns(keys.size());
    std::ranges::transform(keys, turns.begin(), [&](const Pose& key) { return key[n].rotation; });
    clip.channels.push_back({n, Property::rotation, rotation_curve(times, turns)});
  }
  RetargetReport report;
  return retarget(Performer(source), clip, Character(measure_rig(scene, body)),
                  {.contacts = false, .fps = 30}, report);
}

}  // namespace ossa
