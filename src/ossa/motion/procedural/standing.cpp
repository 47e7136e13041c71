#include "ossa/motion/procedural/standing.h"

namespace ossa {
namespace {

struct Part {
  float ArmAttitude::* value;
  float lag_s;
};

constexpr std::array<Part, 13> parts{{{&ArmAttitude::elbow, 0.03f},
                                      {&ArmAttitude::shrug, 0},
                                      {&ArmAttitude::shoulder_forward, 0},
                                      {&ArmAttitude::forward, 0.01f},
                                      {&ArmAttitude::outward, 0.01f},
                                      {&ArmAttitude::roll_in, 0.03f},
                                      {&ArmAttitude::palm_back, 0.05f},
                                      {&ArmAttitude::wrist, 0.08f},
                                      {&ArmAttitude::wrist_down, 0.08f},
                                      {&ArmAttitude::point, 0.06f},
                                      {&ArmAttitude::spread, 0.09f},
                                      {&ArmAttitude::grip, 0.10f},
                                      {&ArmAttitude::fan, 0.13f}}};

}  // namespace

Attitude stand(const Cycle& weight, float time_s, float breath) {
  constexpr float trunk_lag_s = 0.15f, arm_lag_s = 0.3f;
  const float shift = weight(time_s), late = weight(time_s - trunk_lag_s);
  // The leg that bears the body is all but straight, and the pelvis hangs from it.
  Attitude body{.hips_offset = {0.032f * shift, -0.0045f - 0.003f * square(shift), 0.012f},
                .hips = {1, 2 * shift, -3 * shift},
                .waist = {0, -late, 2.4f * late},
                .chest = {1.5f - 2.5f * breath, 0, 2 * late},
                .gaze = {2 - breath, 0, -late}};
  for (const Side side : both_sides) {
    const float loaded = sign_of(side) * weight(time_s - arm_lag_s);
    ArmAttitude& arm = body.arms[static_cast<int>(side)] = hanging_arm;
    arm.shrug = -6 + 2 * breath;
    arm.shoulder_forward = 1 - breath;
    arm.outward += 2 * loaded + 0.6f * breath;
    arm.elbow += 2 * loaded + breath;
    arm.grip += 0.02f * loaded;
    body.feet[static_cast<int>(side)] = {
        .place = {sign_of(side) * 0.115f, 0, -0.02f + sign_of(side) * 0.015f}, .toe_out = 9};
  }
  return body;
}

float breath_at(float phase) {
  // Breathing in is quicker than breathing out.
  static const Cycle lungs{{0, 0}, {0.4f, 1}, {0.9f, 0.03f}};
  return lungs(phase);
}

ArmMoves::ArmMoves(float duration_s, const std::vector<Key>& keys) {
  for (const Part& part : parts) {
    std::vector<Cycle::Key> values;
    values.reserve(keys.size());
    for (const auto& [time_s, pose] : keys) {
      values.push_back({time_s + part.lag_s, pose.*part.value - hanging_arm.*part.value});
    }
    curves_.emplace_back(duration_s, values);
  }
}

void ArmMoves::move(float time_s, Side side, Attitude& body) const {
  ArmAttitude& arm = body.arms[static_cast<int>(side)];
  for (std::size_t i = 0; i < parts.size(); ++i) arm.*parts[i].value += curves_[i](time_s);

  // The hand stays behind by a part of the elbow's last turn, whichever way the palm faces.
  constexpr float drag_s = 0.1f, drag_share = 0.35f;
  const Cycle& elbow = curves_.front();
  const float drag_deg = drag_share * (elbow(time_s) - elbow(time_s - drag_s));
  arm.wrist += drag_deg * std::sin(radians(arm.palm_back));
  arm.wrist_down += drag_deg * std::cos(radians(arm.palm_back));
}

Clip key_standing(float duration_s, bool loop, const std::function<Attitude(float)>& at_time) {
  // One-shots have strokes of a tenth of a second.
  Clip clip = key_puppet(duration_s, loop ? 30 : 60, at_time);
  clip.loop = loop;
  clip.root_space = RootSpace::travel;
  clip.contacts = {{Role::left_foot, 0, duration_s}, {Role::right_foot, 0, duration_s}};
  return clip;
}

}  // namespace ossa
