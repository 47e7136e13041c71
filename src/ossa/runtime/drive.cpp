#include "ossa/runtime/drive.h"

namespace ossa {
namespace {

/// A mitre would widen without bound as a joint folds; flesh does not.
constexpr float most_widening = 1.3f;

void place(const Follower& follower, Quat turn, const Transform& segment,
           std::span<Transform> local, std::span<Transform> world) {
  local[follower.node].rotation = normalize(turn * follower.bound.rotation);
  world[follower.node] = segment * local[follower.node];
}

}  // namespace

float continue_roll(float roll_rad, float last_roll_rad) {
  // Beyond this, the count of turns was lost where the limb swung right round.
  constexpr float impossible_rad = radians(300);
  const float continued = unwrap(roll_rad, last_roll_rad);
  return std::abs(continued) > impossible_rad ? unwrap(continued, 0) : continued;
}

SegmentTurn read_turn(const LimbSegment& segment, std::span<const Transform> world) {
  const Transform& before = world[segment.before];
  const Transform& joint = world[segment.joint];
  const Vec3 axis = unit(segment.span);
  const Quat turn = through_scale(conjugate(segment.neutral) * seen_from(before, joint),
                                  before.scale * joint.scale);
  const Quat beyond = seen_from(joint, world[segment.after]) * conjugate(segment.after_neutral);
  const float own_rad = twist_angle(turn, axis);
  return {turn * turn_about(axis, -own_rad), own_rad, own_rad + twist_angle(beyond, axis)};
}

SegmentTurn read_turn(const LimbSegment& segment, std::span<const Transform> world,
                      float last_roll_rad) {
  SegmentTurn turn = read_turn(segment, world);
  turn.roll_rad = continue_roll(turn.roll_rad, last_roll_rad);
  return turn;
}

void drive_followers(const LimbSegment& segment, const SegmentTurn& turn,
                     std::span<Transform> local, std::span<Transform> world) {
  const Vec3 axis = unit(segment.span);
  const Transform& joint = world[segment.joint];
  for (const Follower& twist : segment.twists) {
    place(twist, turn_about(axis, twist.share * turn.roll_rad - turn.own_rad), joint, local, world);
  }
  if (!segment.half_angle) return;
  // Its Y is the bone. It widens through the crease, which is along Z for a bend about its X, the
  // hinge; but many clips bend elbows sideways too.
  const Follower& helper = *segment.half_angle;
  const Vec3 half_bend = to_rotation_vector(turn.swing) / 2.0f;
  const Vec3 about = conjugate(helper.bound.rotation) * half_bend;
  local[helper.node].scale =
      helper.bound.scale / max(cos(Vec3(about.z, 0, about.x)), 1 / most_widening);
  place(helper, turn_about(axis, -turn.own_rad) * from_rotation_vector(-half_bend), joint, local,
        world);
}

float corrective_weight(const PoseDriver& driver, NodeIndex parent,
                        std::span<const Transform> world) {
  const NodeIndex viewer = driver.relative_to != none ? driver.relative_to : parent;
  const Quat rotation = seen_from(viewer == none ? Transform() : world[viewer], world[driver.node]);
  const float weight = 1 - angle_between(rotation, driver.rotation) / driver.radius_rad;
  constexpr float rounding = 1e-4f;
  return weight > rounding ? std::min(weight, 1.0f) : 0;
}

}  // namespace ossa
