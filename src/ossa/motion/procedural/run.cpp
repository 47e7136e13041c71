#include "ossa/humanoid/proportions.h"
#include "ossa/motion/procedural/clips.h"
#include "ossa/motion/procedural/cycle.h"
#include "ossa/motion/procedural/stride.h"

namespace ossa {
namespace {

// 171 steps a minute, 4.4 m/s.
constexpr float cycle_s = 0.7f;
constexpr float stride_m = 3.08f;
/// A knee turns twice as fast as in the walk, and so needs twice the keys.
constexpr float frames_per_s = 120;

constexpr float foot_flat = 0.035f, heel_off = 0.11f, toe_off = 0.25f;
/// How far ahead of the hips, and how far from the line of travel, a foot is set down.
constexpr float reach_m = 0.265f, track_m = 0.055f;

/// The pelvis is lowest as a leg takes the load, and highest in flight.
Vec3 hips_offset(float cycles) {
  return {0.011f * wave(cycles, 0.15f), -0.041f - 0.033f * wave(2 * cycles, 0.2f),
          cycles * stride_m - 0.006f * wave(2 * cycles, 0.45f)};
}

/// The left foot on the ground where it struck at phase 0, or at phase 1 in the end of its swing.
FootAttitude planted(float phase) {
  static const Cycle heel_up{{0, -10},      {foot_flat, 0}, {heel_off, 0}, {0.18f, 16},
                             {toe_off, 51}, {0.34f, 94},    {0.47f, 114},  {0.56f, 108},
                             {0.65f, 86},   {0.74f, 50},    {0.83f, 12},   {0.93f, -13}};
  const bool lands = phase > (toe_off + 1) / 2;
  const bool on_heel = lands || phase < (foot_flat + heel_off) / 2;
  return {.place = {track_m, 0, reach_m + (lands ? stride_m : 0)},
          .toe_out = 4,
          .heel_up = heel_up(phase),
          .pivot = on_heel ? 0.0f : 1.0f,
          .toes_up = on_heel ? 0 : heel_up(phase) * ease(0.38f, toe_off, phase)};
}

/// The left ankle of a leg that swings freely: the heel folds up behind, the knee drives through,
/// and the shin reaches out and then paws back.
Vec3 swinging_ankle(float phase) {
  static const Cycle thigh_deg{{0, 28},    {0.12f, 14}, {toe_off, -17}, {0.33f, -24}, {0.44f, -15},
                               {0.54f, 6}, {0.63f, 30}, {0.72f, 48},    {0.8f, 52},   {0.91f, 40}};
  static const Cycle knee_deg{{0, 22},      {0.11f, 44},  {toe_off, 22}, {0.34f, 44}, {0.44f, 82},
                              {0.54f, 112}, {0.62f, 120}, {0.73f, 101},  {0.83f, 64}, {0.94f, 27}};
  const auto bone = [](Role role, float forward_deg) {
    const StandardBone standard = standard_bone(role);
    return turn_about(-axis_x, radians(forward_deg)) * -axis_y *
           distance(standard.head, standard.tail);
  };
  return standard_bone(Role::left_upper_leg).head + hips_offset(phase) +
         bone(Role::left_upper_leg, thigh_deg(phase)) +
         bone(Role::left_lower_leg, thigh_deg(phase) - knee_deg(phase));
}

/// What must be added to the swing so that it meets the planted foot at the phase `at`, in place
/// and, by the share `match`, in velocity. It fades out over `span`, which is negative before a
/// landing.
Vec3 join_to_ground(float phase, float at, float span, float match) {
  constexpr float step = 0.002f;
  const auto gap = [](float p) { return ankle_of(Side::left, planted(p)) - swinging_ankle(p); };
  const Vec3 slope = (gap(at + step) - gap(at - step)) / (2 * step);
  const float u = std::min((phase - at) / span, 1.0f);
  return gap(at) * ease(1, 0, u) + slope * (match * span * u * std::pow(1 - u, 4.0f));
}

FootAttitude step(Side side, float cycles) {
  constexpr float leaving = 0.16f, landing = 0.12f;
  // A foot that came to a full stop in the air would have to straighten the knee to do so.
  constexpr float braking = 0.6f;
  const float phase = phase_of(side, cycles) - std::floor(phase_of(side, cycles));
  FootAttitude foot = planted(phase);
  if (phase > toe_off) {
    const Vec3 ankle = swinging_ankle(phase) + join_to_ground(phase, toe_off, leaving, 1) +
                       join_to_ground(phase, 1, -landing, braking);
    foot.place += ankle - ankle_of(Side::left, foot);
  }
  foot.place = on(side, foot.place) + Vec3(0, 0, (cycles - phase) * stride_m);
  return foot;
}

/// An arm is furthest forward as its own side's foot leaves the ground. It closes and comes toward
/// the breastbone in front, and opens behind.
ArmAttitude pump_arm(float phase) {
  constexpr float front = 0.33f;
  const float swing = wave(phase, front);
  return {.shrug = -3 + 1.5f * wave(2 * phase, 0.85f),
          .shoulder_forward = 1 + 6 * swing,
          .forward = -17 + 37 * swing,
          .outward = 17 - 2 * swing,
          .roll_in = 6 + 5 * swing,
          .elbow = 89 + 15 * wave(phase, front + 0.04f) - 5 * wave(2 * phase, 0.25f),
          .palm_back = 6,
          .wrist = -8 + 4 * wave(phase, front + 0.14f),
          .grip = 0.74f + 0.05f * wave(phase, front + 0.18f),
          .wrist_down = 5 + 5 * wave(2 * phase, 0.38f)};
}

Attitude run_at(float time_s) {
  const float cycles = time_s / cycle_s;
  const float twist = wave(cycles, 0.33f);  // positive while the right knee leads
  const float tilt = -4 * wave(cycles, 0.12f);
  Attitude body{
      .hips_offset = hips_offset(cycles),
      .hips = {8 + 1.5f * wave(2 * cycles, 0.6f), 6 * twist, tilt},
      .waist = {1 + 1.5f * wave(2 * cycles, 0.2f), -6 * twist, -0.9f * tilt},
      .chest = {1 + 1.5f * wave(2 * cycles, 0.32f), -13 * wave(cycles, 0.34f), -0.3f * tilt},
      .gaze = {4 + 1.2f * wave(2 * cycles, 0.45f), -1.5f * twist, 0}};
  for (const Side side : both_sides) {
    body.arms[static_cast<int>(side)] = pump_arm(phase_of(side, cycles));
    body.feet[static_cast<int>(side)] = step(side, cycles);
  }
  return body;
}

}  // namespace

Clip run_clip() { return key_gait(cycle_s, toe_off, frames_per_s, run_at); }

}  // namespace ossa
