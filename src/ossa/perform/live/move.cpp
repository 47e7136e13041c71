#include "ossa/perform/live/move.h"

#include "ossa/runtime/blend.h"

namespace ossa::perform {
namespace {

struct Between {
  const Posture& from;
  const Posture& to;
  float share;
};

Between locate(const Move& move, float time_s) {
  const int steps = static_cast<int>(move.frames.size()) - 1;
  const float at = std::clamp(time_s / move.duration_s, 0.0f, 1.0f) * steps;
  const int frame = std::min(static_cast<int>(at), steps - 1);
  return {move.frames[frame], move.frames[frame + 1], at - frame};
}

Quat lerp(Quat a, Quat b, float share) { return a * (1 - share) + b * share; }

FootPose foot_between(const Between& at, int side) {
  FootPose foot = at.from.feet[side];
  foot.mix_in(at.to.feet[side], at.share);
  return foot;
}

}  // namespace

void FootPose::mix_in(const FootPose& other, float weight) {
  foot = lerp(foot, other.foot, weight);
  toes = lerp(toes, other.toes, weight);
  base = mix(base, other.base, weight);
  lift_m = glm::mix(lift_m, other.lift_m, weight);
}

void mix_in(const Move& move, float time_s, float weight, float legs, Posture& posture) {
  if (weight <= 0) return;
  const Between at = locate(move, time_s);
  const auto& [from, to, share] = at;
  for (std::size_t j = 0; j < posture.turns.size(); ++j) {
    const float own = legs < 1 ? weight * glm::mix(move.upper_body[j], 1.0f, legs) : weight;
    posture.turns[j] = lerp(posture.turns[j], lerp(from.turns[j], to.turns[j], share), own);
  }
  posture.pelvis = mix(posture.pelvis, mix(from.pelvis, to.pelvis, share), weight * legs);
  for (const int side : {0, 1}) posture.feet[side].mix_in(foot_between(at, side), weight * legs);
  if (!posture.extras.empty()) {
    // In two blends that need no room between: each frame ends with its own share of the weight.
    const float later = weight * share;
    if (later < 1) blend_poses(posture.extras, from.extras, (weight - later) / (1 - later));
    blend_poses(posture.extras, to.extras, later);
  }
  for (std::size_t i = 0; i < posture.morphs.size(); ++i) {
    posture.morphs[i] =
        glm::mix(posture.morphs[i], glm::mix(from.morphs[i], to.morphs[i], share), weight);
  }
}

FootPose foot_at(const Move& move, Side side, float time_s) {
  return foot_between(locate(move, glm::mod(time_s, move.duration_s)), static_cast<int>(side));
}

}  // namespace ossa::perform
