#pragma once

#include <array>
#include <span>
#include <vector>

#include "ossa/base/math.h"
#include "ossa/model/role.h"

namespace ossa::perform {

/// A foot as the ground meets it.
struct FootPose {
  Quat foot;  ///< Turns, as in a RetargetPlan.
  Quat toes;
  Vec3 base{0};      ///< Its footprint: the spot under the ankle if it were rolled back flat.
  float lift_m = 0;  ///< Of its lowest point.

  void mix_in(const FootPose& other, float weight);
};

/// Everything that clips say of one moment.
///
/// Each turn is on the same side of the sphere as its parent's, so postures blend as plain numbers
/// and a hand and its fingers always go the same way round. Blended turns are not of unit length.
struct Posture {
  std::vector<Quat> turns;  ///< For each joint of the body's plan.
  Vec3 pelvis{0};
  std::array<FootPose, 2> feet;
  std::vector<Transform> extras;  ///< Local, for each of Body::extra_nodes.
  std::vector<float> morphs;      ///< For each of Body::extra_morphs.
};

/// A clip on one character, in place and facing +Z, as evenly spaced postures.
struct Move {
  std::vector<Posture> frames;  ///< At least two.
  float duration_s = 0;

  // Only for one-shots.
  std::vector<float> upper_body;  ///< Each joint's weight when the legs are otherwise engaged.
  float apex_s = 0;               ///< When an arm is furthest out.
  Side leading_arm = Side::right;
};

/// Takes `posture` a `weight` of the way to the move's at that time. The lower body goes only
/// `legs` as far, and each other joint between that and the move's `upper_body` weight.
void mix_in(const Move& move, float time_s, float weight, float legs, Posture& posture);

/// One foot at any time, which wraps round.
FootPose foot_at(const Move& move, Side side, float time_s);

}  // namespace ossa::perform
