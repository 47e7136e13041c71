#include "ossa/perform/live/aim.h"

namespace ossa::perform {
namespace {

using Reach = JointPlace::Reach;

/// Yaw to the left and pitch upward.
Vec2 angles_of(Vec3 way) {
  return {std::atan2(way.x, way.z), std::atan2(way.y, length(horizontal(way)))};
}

Quat turn_of(Vec2 angles) { return turn_about(axis_y, angles.x) * turn_about(-axis_x, angles.y); }

void turn_arm(const Body& body, Side side, const LimbTurns& turns, PlanPose& pose) {
  for (std::size_t j = 0; j < body.places.size(); ++j) {
    const JointPlace& place = body.places[j];
    if (place.part != arm_part(side) || place.reach == Reach::trunk) continue;
    pose.turns[j] = (place.reach == Reach::upper_arm ? turns.upper : turns.lower) * pose.turns[j];
  }
}

}  // namespace

void Aim::look(const Body& body, std::optional<Vec3> target, const Transform& placed,
               float elapsed_s, PlanPose& pose) {
  constexpr Vec2 head_range{radians(75), radians(40)}, eye_range{radians(15), radians(10)};
  constexpr float head_lag_s = 0.25f, eye_lag_s = 0.08f;
  constexpr float chest_share = 0.25f;
  Vec2 wanted(0);
  if (target) {
    wanted = angles_of(local_point(placed, *target) - (body.head + pose.pelvis - body.pelvis));
    wanted *= ease(radians(160), radians(110), std::abs(wanted.x));  // Not round to the back.
  }
  head_.follow(clamp(wanted, -head_range, head_range), head_lag_s, elapsed_s);
  eyes_.follow(clamp(wanted - head_.value, -eye_range, eye_range), eye_lag_s, elapsed_s);
  if (head_.value == Vec2(0) && eyes_.value == Vec2(0)) return;

  const Quat head = turn_of(head_.value);
  float height = 0;
  Quat turn;
  for (std::size_t j = 0; j < body.places.size(); ++j) {
    const JointPlace& place = body.places[j];
    if (place.height != height) {
      height = place.height;
      turn = part_of(head,
                     height <= 1 ? chest_share * height : glm::mix(chest_share, 1.0f, height - 1));
    }
    const bool is_eye = place.reach == Reach::eye;
    pose.turns[j] = (is_eye ? turn_of(head_.value + eyes_.value) : turn) * pose.turns[j];
  }
}

void Aim::point(const Body& body, Side side, float out, std::optional<Vec3> target,
                const Transform& placed, float elapsed_s, PlanPose& pose) {
  constexpr float most_across = radians(55), most_outward = radians(115), lag_s = 0.12f;
  if (target && out > 0) {
    place_joints(body.plan, pose, Detail::limbs);
    const LimbPoints points = limb_points(body.limb(arm(side)), pose);
    Vec2 angles = angles_of(local_point(placed, *target) - points.root);
    angles.x = sign_of(side) * std::clamp(sign_of(side) * angles.x, -most_across, most_outward);
    correction_ =
        to_rotation_vector(turn_between(points.end - points.root, turn_of(angles) * axis_z));
  }
  swing_.follow(out * correction_, lag_s, elapsed_s);
  if (swing_.value == Vec3(0)) return;
  const Quat turn = from_rotation_vector(swing_.value);
  turn_arm(body, side, {turn, turn}, pose);
}

void Aim::reach_for(const Body& body, Side side, std::optional<Vec3> target,
                    const Transform& placed, float elapsed_s, PlanPose& pose) {
  constexpr float fade_s = 0.5f, fastest_mm_s = 2500;
  Hand& hand = hands_[static_cast<int>(side)];
  if (target) {
    const Vec3 way = local_point(placed, *target) - hand.goal;
    const float most_m = hand.fade.level > 0 ? fastest_mm_s * body.mm * elapsed_s : infinity;
    hand.goal += unit(way) * std::min(length(way), most_m);
  }
  hand.fade.follow(target.has_value(), fade_s, elapsed_s);
  if (hand.fade.level == 0) return;

  place_joints(body.plan, pose, Detail::limbs);
  const PlanLimb& limb = body.limb(arm(side));
  const LimbPoints points = limb_points(limb, pose);
  // A far target would pull the arm straight in the first moment of the fade.
  const float reach_m =
      0.995f * (distance(points.root, points.middle) + distance(points.middle, points.end));
  const Vec3 way = hand.goal - points.root;
  const Vec3 goal = points.root + unit(way) * std::min(length(way), reach_m);
  const LimbTurns turns = reach(points, pose.turns[limb.upper] * limb.hinge,
                                glm::mix(points.end, goal, hand.fade.weight()));
  turn_arm(body, side, turns, pose);
}

}  // namespace ossa::perform
