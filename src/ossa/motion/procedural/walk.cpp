#include "ossa/motion/procedural/clips.h"
#include "ossa/motion/procedural/cycle.h"
#include "ossa/motion/procedural/stride.h"

namespace ossa {
namespace {

// An easy adult pace: 109 steps a minute, 1.2 m/s.
constexpr float cycle_s = 1.1f;
constexpr float stride_m = 1.32f;
/// Enough that planted feet stray by under a millimetre between keys.
constexpr float frames_per_s = 60;

constexpr float foot_flat = 0.11f, heel_off = 0.30f, toe_off = 0.59f;
/// How far ahead of the hips, and how far from the line of travel, a foot is set down.
constexpr float reach_m = 0.29f, track_m = 0.075f;

FootAttitude step(Side side, float cycles) {
  static const Cycle heel_up{{0, -18},    {foot_flat, 0}, {heel_off, 0}, {0.41f, 4},
                             {0.51f, 20}, {toe_off, 53},  {0.66f, 68},   {0.79f, 24},
                             {0.89f, -6}, {0.97f, -19}};
  static const Cycle lift_m{{0, 0},          {toe_off, 0},    {0.65f, 0.04f},
                            {0.73f, 0.095f}, {0.82f, 0.066f}, {0.92f, 0.024f}};
  const float strides = std::floor(phase_of(side, cycles));
  const float phase = phase_of(side, cycles) - strides;
  const float struck_at = cycles - phase;
  const float swing = ease(toe_off, 1, phase);
  const bool on_heel = phase < (foot_flat + heel_off) / 2;
  return {.place = {sign_of(side) * (track_m + 0.06f * swing * (1 - swing)), lift_m(phase),
                    (struck_at + swing) * stride_m + reach_m},
          .toe_out = 6,
          .heel_up = heel_up(phase),
          .pivot = on_heel ? 0 : 1 - swing,
          .toes_up = on_heel ? 0 : heel_up(phase) * ease(0.8f, toe_off, phase)};
}

/// An arm is furthest back as its own side's heel strikes. Elbow, wrist and fingers each trail the
/// joint above.
ArmAttitude swing_arm(float phase) {
  return {.shrug = -5,
          .shoulder_forward = 3 * wave(phase, 0.5f),
          .forward = -5 + 16 * wave(phase, 0.51f),
          .outward = 9 - 1.0f * wave(phase, 0.51f),
          .roll_in = 5,
          .elbow = 23 + 11 * wave(phase, 0.57f),
          .palm_back = 8,
          .wrist = 5 + 3 * wave(phase, 0.66f),
          .grip = 0.28f + 0.03f * wave(phase, 0.7f)};
}

Attitude walk_at(float time_s) {
  // The pelvis drops on the side that has just left the ground.
  static const Cycle hip_drop{{0, 0.5f},     {0.14f, -3.5f}, {0.32f, -1},
                              {0.5f, -0.5f}, {0.64f, 3.5f},  {0.82f, 1}};
  const float cycles = time_s / cycle_s;
  const float bounce = wave(2 * cycles, 0.54f);  // highest over the standing leg
  const float twist = wave(cycles, 0.5f);        // positive while the right leg leads
  const float tilt = hip_drop(cycles);
  Attitude body{
      .hips_offset = {0.02f * wave(cycles, 0.28f), -0.0235f + 0.0145f * bounce,
                      cycles * stride_m + 0.008f * wave(2 * cycles, 0.3f)},
      .hips = {2, 5 * twist, tilt},
      .waist = {0.5f, -3 * twist, -0.8f * tilt},
      .chest = {1 - 0.8f * wave(2 * cycles, 0.66f), -7 * wave(cycles, 0.52f), -0.4f * tilt},
      .gaze = {2 - 0.6f * wave(2 * cycles, 0.72f), -twist, 0}};
  for (const Side side : both_sides) {
    body.arms[static_cast<int>(side)] = swing_arm(phase_of(side, cycles));
    body.feet[static_cast<int>(side)] = step(side, cycles);
  }
  return body;
}

}  // namespace

Clip walk_clip() { return key_gait(cycle_s, toe_off, frames_per_s, walk_at); }

}  // namespace ossa
