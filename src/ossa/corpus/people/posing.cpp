#include "ossa/corpus/people/posing.h"

#include "ossa/runtime/ik.h"

namespace ossa::corpus {
namespace {

/// The roll on a segment's own joint, and that together with its hand's or foot's.
Vec2 rolls_of(const Template& body, const ByJoint<Quat>& turns, int index) {
  const auto [joint, end, is_lower] = segment_at(index);
  const auto roll_at = [&](int j) {
    return twist_angle(conjugate(turns[joint_parents[j]]) * turns[j], body.segment_axes[index]);
  };
  const float own = roll_at(joint);
  return {own, unwrap(own + (is_lower ? roll_at(end) : 0), 0)};
}

void place_from(int first, const Build& build, Posture& posture) {
  for (int j = first; j < joint_count; ++j) {
    posture.joints[j] = carried(build, posture, joint_parents[j], build.joints[j]);
  }
}

LimbPoints points_of(const Limb& limb, const Posture& posture) {
  return {posture.joints[joint_of(limb.upper)], posture.joints[joint_of(limb.lower)],
          posture.joints[joint_of(limb.end)]};
}

/// Swings the whole arm about its shoulder, so that its forearm goes away from the spine.
void spread_arm(Side side, float angle_rad, Posture& posture) {
  const auto [shoulder, elbow, wrist] = points_of(arm(side), posture);
  const int chest = joint_of(Role::chest);
  const Vec3 forearm = (elbow + wrist) / 2.0f;
  const Vec3 away = reject(forearm - posture.joints[chest], posture.turns[chest] * axis_y);
  const Quat swing = from_rotation_vector(angle_rad * unit(cross(forearm - shoulder, away)));
  for (int j = 0; j < joint_count; ++j) {
    const Part part = part_of(joint_roles[j]);
    if (part >= part_of(arm(side).upper) && part <= part_of(arm(side).end)) {
      posture.turns[j] = swing * posture.turns[j];
    }
  }
}

/// The foot keeps its turn.
void lift_foot(Side side, float lift_m, Posture& posture) {
  const Limb limb = leg(side);
  const LimbPoints points = points_of(limb, posture);
  Quat& thigh = posture.turns[joint_of(limb.upper)];
  Quat& shin = posture.turns[joint_of(limb.lower)];
  const LimbTurns turns = reach(points, thigh * axis_x, points.end + lift_m * axis_y);
  thigh = turns.upper * thigh;
  shin = turns.lower * shin;
}

glm::mat4x3 bone_matrix(Quat rotation, Vec3 from, Vec3 to) {
  const Mat3 m = mat3_cast(rotation);
  return {m[0], m[1], m[2], to - m * from};
}

}  // namespace

ByJoint<Vec3> joints_in(const Template& body, const anny::Identity& identity) {
  ByJoint<Vec3> joints;
  for (int j = 0; j < joint_count; ++j) joints[j] = identity.joints[body.model_bones[j]];
  return joints;
}

Build make_build(const Template& body, std::vector<Vec3> points, const ByJoint<Vec3>& joints,
                 bool twist) {
  Build build{&body, std::move(points), joints, body.to_reference, twist};
  // Each body's limbs hang a little differently, and all must be straight in the T-pose.
  for (int s = 0; s < segment_count; ++s) {
    const auto [joint, end, is_lower] = segment_at(s);
    Quat& turn = build.to_reference[joint];
    const Quat straighten =
        turn_between(turn * (joints[end] - joints[joint]), body.segment_axes[s]);
    turn = straighten * turn;
    // A hand goes with its forearm, but a sole is flat on every body already.
    if (!is_lower || all_limbs[s / 2].is_leg) continue;
    for (int j = end; j < joint_count; ++j) {
      if (part_of(joint_roles[j]) != part_of(joint_roles[end])) continue;
      build.to_reference[j] = straighten * build.to_reference[j];
    }
  }
  const Posture rest = rest_posture(build);
  for (int s = 0; s < segment_count; ++s) build.rest_rolls_rad[s] = rolls_of(body, rest.turns, s);
  return build;
}

Posture rest_posture(const Build& build) {
  Posture posture{.joints = build.joints};
  for (int j = 0; j < joint_count; ++j) posture.turns[j] = conjugate(build.to_reference[j]);
  return posture;
}

Posture pose_joints(const Build& build, const ByJoint<Quat>& rotations, const PersonRow& person) {
  Posture posture;
  posture.turns[0] = turn_about(axis_y, person.heading_rad) * rotations[0];
  for (int j = 1; j < joint_count; ++j)
    posture.turns[j] = posture.turns[joint_parents[j]] * rotations[j];
  posture.joints[0] = person.position;
  place_from(1, build, posture);
  if (person.arm_spread_rad == Vec2(0) && person.foot_lift_m == Vec2(0)) return posture;

  for (const Side side : both_sides) {
    const int s = static_cast<int>(side);
    if (person.arm_spread_rad[s] != 0) spread_arm(side, person.arm_spread_rad[s], posture);
    if (person.foot_lift_m[s] != 0) lift_foot(side, person.foot_lift_m[s], posture);
  }
  place_from(joint_of(Role::left_lower_arm), build, posture);
  return posture;
}

ByJoint<Quat> rotations_of(const ByJoint<Quat>& turns) {
  ByJoint<Quat> rotations;
  for (int j = 0; j < joint_count; ++j) {
    const Quat rotation =
        normalize(j == 0 ? turns[j] : conjugate(turns[joint_parents[j]]) * turns[j]);
    rotations[j] = rotation.w < 0 ? -rotation : rotation;
  }
  return rotations;
}

float take_heading(ByJoint<Quat>& rotations) {
  const float heading_rad = twist_angle(rotations[0], axis_y);
  const Quat hips = normalize(turn_about(axis_y, -heading_rad) * rotations[0]);
  rotations[0] = hips.w < 0 ? -hips : hips;
  return heading_rad;
}

Palette palette_of(const Build& build, const Posture& posture) {
  Palette palette;
  const auto set = [&](int bone, int joint, Quat rotation) {
    palette[bone] = bone_matrix(rotation, build.joints[joint], posture.joints[joint]);
  };
  for (int j = 0; j < joint_count; ++j) set(j, j, posture.turns[j] * build.to_reference[j]);

  Quat before;  // The last station of the segment before.
  for (int s = 0; s < segment_count; ++s) {
    const auto [joint, end, is_lower] = segment_at(s);
    const Vec2 rolls =
        build.twist ? rolls_of(*build.body, posture.turns, s) - build.rest_rolls_rad[s] : Vec2(0);
    const Vec3 axis = build.body->segment_axes[s];
    const Quat step = turn_about(axis, rolls.y / (station_count - 1));
    Quat turn = posture.turns[joint] * turn_about(axis, -rolls.x);
    for (int station = 0; station < station_count; ++station, turn *= step) {
      const Quat rotation = turn * build.to_reference[joint];
      set(station_bone(s, station), joint, rotation);
      if (is_lower && station == 0) {
        const Quat same_side = dot(before, rotation) < 0 ? -rotation : rotation;
        set(half_bone(s / 2), joint, normalize(before + same_side));
      }
      before = rotation;
    }
  }
  return palette;
}

}  // namespace ossa::corpus
