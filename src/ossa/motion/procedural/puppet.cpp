#include "ossa/motion/procedural/puppet.h"

#include <algorithm>
#include <vector>

#include "ossa/humanoid/presets.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/pose.h"
#include "ossa/runtime/ik.h"

namespace ossa {
namespace {

/// How each joint is turned against its parent, about the axes of the T-pose's world.
using Turns = ByRole<Quat>;

Quat about(Vec3 axis, float angle_deg) { return turn_about(axis, radians(angle_deg)); }

/// A turn given for the left side, as it is on `side`.
Quat mirrored(Side side, Quat left) { return through_scale(left, on(side, Vec3(1))); }

Quat to_turn(const Lean& lean) {
  return about(axis_y, lean.turn_left) * about(axis_x, lean.forward) *
         about(-axis_z, lean.tilt_left);
}

Quat half_of(Quat turn) { return slerp(Quat(), turn, 0.5f); }

void pose_trunk(const Attitude& attitude, Turns& turns) {
  const Quat hips = to_turn(attitude.hips);
  const Quat waist = to_turn(attitude.waist);
  const Quat chest = to_turn(attitude.chest);
  turns[Role::hips] = hips;
  turns[Role::spine] = waist;
  turns[Role::chest] = turns[Role::upper_chest] = half_of(chest);
  turns[Role::neck] = turns[Role::head] =
      half_of(conjugate(hips * waist * chest) * to_turn(attitude.gaze));
}

void pose_thumb(Side side, const ArmAttitude& arm, Turns& turns) {
  constexpr std::array fist_deg{38.0f, 55.0f, 60.0f};
  constexpr float splay_deg = 14;
  const Vec3 along = standard_bone(Role::left_thumb_metacarpal).direction();
  const Vec3 hinge = unit(cross(along, Vec3(0, -0.15f, -1)));
  // The thumb of a loose hand already lies near the index.
  const float base_deg = fist_deg[0] * std::sqrt(std::max(arm.grip, 0.0f)) - splay_deg * arm.spread;
  for (int bone = 0; bone < 3; ++bone) {
    turns[finger_role(side, Finger::thumb, bone)] =
        mirrored(side, about(hinge, bone == 0 ? base_deg : fist_deg[bone] * arm.grip));
  }
}

void pose_finger(Side side, Finger finger, const ArmAttitude& arm, Turns& turns) {
  constexpr std::array fist_deg{75.0f, 100.0f, 60.0f};
  constexpr float splay_deg = 7, pointing_grip = 0.03f;
  const auto from_middle = static_cast<float>(static_cast<int>(finger) - 2);
  // A loose hand curls more toward the little finger.
  float curl = arm.grip + from_middle * (0.3f * arm.grip * (1 - arm.grip) + arm.fan / 2);
  if (finger == Finger::index) curl = std::lerp(curl, pointing_grip, arm.point);
  const Vec3 along = standard_bone(finger_role(Side::left, finger, 0)).direction();
  for (int bone = 0; bone < 3; ++bone) {
    const Quat splay = about(axis_y, bone == 0 ? splay_deg * from_middle * arm.spread : 0);
    turns[finger_role(side, finger, bone)] =
        mirrored(side, splay * about(cross(along, -axis_y), fist_deg[bone] * curl));
  }
}

void pose_arm(Side side, const ArmAttitude& arm, Turns& turns) {
  const Quat shoulder = about(-axis_y, arm.shoulder_forward) * about(axis_z, arm.shrug);
  const Quat upper =
      about(-axis_x, arm.forward) * about(axis_z, arm.outward - 90) * about(axis_x, arm.roll_in);
  const auto set = [&](Role role, Quat turn) { turns[on(side, role)] = mirrored(side, turn); };
  set(Role::left_shoulder, shoulder);
  set(Role::left_upper_arm, conjugate(shoulder) * upper);
  set(Role::left_lower_arm, about(-axis_y, arm.elbow) * about(axis_x, arm.palm_back / 2));
  set(Role::left_hand,
      about(axis_x, arm.palm_back / 2) * about(-axis_z, arm.wrist) * about(axis_y, arm.wrist_down));
  pose_thumb(side, arm, turns);
  for (const Finger finger : std::span(all_fingers).subspan(1))
    pose_finger(side, finger, arm, turns);
}

Quat heading_of(Side side, const FootAttitude& foot) {
  return about(axis_y, sign_of(side) * foot.toe_out);
}

void pose_leg(Side side, const FootAttitude& foot, Vec3 hips_offset, Turns& turns) {
  const Limb limb = leg(side);
  const Role toes = on(side, Role::left_toes);
  const StandardBone thigh = standard_bone(limb.upper), sole = standard_bone(limb.end);
  const Quat heading = heading_of(side, foot);

  // The leg starts out turned like the foot, so that the knee bends over the toes.
  const Vec3 hips = standard_bone(Role::hips).head;
  const Vec3 hip = hips + hips_offset + turns[Role::hips] * (thigh.head - hips);
  const LimbTurns reached = reach(
      {hip, hip + heading * (thigh.tail - thigh.head), hip + heading * (sole.head - thigh.head)},
      heading * axis_x, ankle_of(side, foot));
  const Quat upper = reached.upper * heading, lower = reached.lower * heading;
  turns[limb.upper] = conjugate(turns[Role::hips]) * upper;
  turns[limb.lower] = conjugate(upper) * lower;
  turns[limb.end] = conjugate(lower) * heading * about(axis_x, foot.heel_up);
  turns[toes] = about(-axis_x, foot.toes_up);
}

Turns to_turns(const Attitude& attitude) {
  Turns turns;
  pose_trunk(attitude, turns);
  for (const Side side : both_sides) {
    pose_arm(side, attitude.arms[static_cast<int>(side)], turns);
    pose_leg(side, attitude.feet[static_cast<int>(side)], attitude.hips_offset, turns);
  }
  return turns;
}

}  // namespace

Vec3 ankle_of(Side side, const FootAttitude& foot) {
  const StandardBone sole = standard_bone(leg(side).end);
  const Vec3 pivot = mix(standard_heel(side), sole.tail, foot.pivot);
  const Vec3 rocked = pivot + about(axis_x, foot.heel_up) * (sole.head - pivot);
  return foot.place + heading_of(side, foot) * (rocked - horizontal(sole.head));
}

Clip key_puppet(float duration_s, float frames_per_s,
                const std::function<Attitude(float)>& at_time) {
  const Scene skeleton = preset_skeleton(SkeletonFamily::unreal);
  const RoleMap& roles = *skeleton.declared_roles;
  const std::vector<Transform> rest = world_transforms(skeleton, rest_pose(skeleton).local);
  const auto parent_of = [&](NodeIndex node) { return rest[skeleton.nodes[node].parent]; };

  const NodeIndex hips = roles[Role::hips];
  std::vector<float> seconds(std::lround(duration_s * frames_per_s) + 1);
  std::vector<Turns> frames;
  std::vector<Vec3> path;
  for (std::size_t frame = 0; frame < seconds.size(); ++frame) {
    seconds[frame] = frame / frames_per_s;
    const Attitude attitude = at_time(seconds[frame]);
    frames.push_back(to_turns(attitude));
    path.push_back(local_point(parent_of(hips), rest[hips].translation + attitude.hips_offset));
  }

  const Shared<float> times = std::move(seconds);
  Clip clip{.channels = {{hips, Property::translation, vector_curve(times, path)}}};
  std::vector<Quat> keys(frames.size());
  for (const Role role : all_roles) {
    const NodeIndex node = roles[role];
    if (node == none) continue;
    std::ranges::transform(frames, keys.begin(), [&](const Turns& turns) {
      return local_rotation(parent_of(node), turns[role] * rest[node].rotation);
    });
    clip.channels.push_back({node, Property::rotation, rotation_curve(times, keys)});
  }
  return clip;
}

}  // namespace ossa
