#include "ossa/corpus/planning/fit.h"

namespace ossa::corpus {
namespace {

/// Of what the audit allows.
constexpr float margin = 0.7f;
/// Flesh and cloth give this much.
constexpr float touch_m = 0.012f;
constexpr float spread_step_rad = radians(4);
constexpr int most_spread_steps = 6;
constexpr float least_lift_m = 0.003f;

/// Returns how deeply the body still sinks into itself. An arm that lies across the chest is no
/// better for being swung, and stays.
float spread_arms(const Measured& body, const PoseRow& pose, PersonRow& person) {
  Penetration found = penetration_of(body, pose_joints(body.build, pose.rotations, person));
  for (int side = 0; side < 2; ++side) {
    for (int step = 0; step < most_spread_steps && found.arms_m[side] > touch_m; ++step) {
      PersonRow wider = person;
      wider.arm_spread_rad[side] += spread_step_rad;
      const Penetration then = penetration_of(body, pose_joints(body.build, pose.rotations, wider));
      if (then.arms_m[side] >= found.arms_m[side] || then.worst_m > found.worst_m + 1e-4f) break;
      person = wider;
      found = then;
    }
  }
  return found.worst_m;
}

void level_feet(const Measured& body, const PoseRow& pose, PersonRow& person) {
  const Posture posture = pose_joints(body.build, pose.rotations, person);
  const Vec2 soles_m = sole_heights(body, palette_of(body.build, posture));
  // A leg can always be bent, but not always stretched.
  const float lift_m = std::abs(soles_m.x - soles_m.y);
  if (lift_m > least_lift_m) person.foot_lift_m[soles_m.x < soles_m.y ? 0 : 1] = lift_m;
}

}  // namespace

Fit fit_pose(const Measured& body, const PoseRow& pose, PersonRow& person) {
  person.position = Vec3(0);
  person.arm_spread_rad = person.foot_lift_m = Vec2(0);
  if (pose.planted[0] && pose.planted[1]) level_feet(body, pose, person);
  float faults = spread_arms(body, pose, person) / most_penetration_m;

  const auto [bounds, soles_m] = extent_of(body, pose_joints(body.build, pose.rotations, person));
  person.position.y = pose.clearance_m * body.scale - bounds.min.y;
  for (int side = 0; side < 2; ++side) {
    if (!pose.planted[side]) continue;
    faults = std::max(faults, (soles_m[side] + person.position.y) / most_planted_height_m);
  }
  return {{bounds.min + person.position, bounds.max + person.position}, faults / margin};
}

}  // namespace ossa::corpus
