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

/// Number by number, which compiles to a few vector instructions; GLM's operators here do not.
inline void lerp_to(Quat& turn, const Quat& goal, float share) {
  turn = quat_xyzw(turn.x + share * (goal.x - turn.x), turn.y + share * (goal.y - turn.y),
                   turn.z + share * (goal.z - turn.z), turn.w + share * (goal.w - turn.w));
}

FootPose foot_between(const Between& at, int side) {
  FootPose foot = at.from.feet[side];
  foot.mix_in(at.to.feet[side], at.share);
  return foot;
}

}  // namespace

void FootPose::mix_in(const FootPose& other, float weight) {
  lerp_to(foot, other.foot, weight);
  lerp_to(toes, other.toes, weight);
  base = mix(base, other.base, weight);
  lift_m = glm::mix(lift_m, other.lift_m, weight);
}

void mix_in(const Move& move, float time_s, float weight, float legs, Posture& posture) {
  if (weight <= 0) return;
  const Between at = locate(move, time_s);
  const auto& [from, to, share] = at;
  for (std::size_t j = 0; j < posture.turns.size(); ++j) {
    const float own = legs < 1 ? weight * glm::mix(move.upper_body[j], 1.0f, legs) : weight;
    Quat turn = from.turns[j];
    lerp_to(turn, to.turns[j], share);
    lerp_to(posture.turns[j], turn, own);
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
