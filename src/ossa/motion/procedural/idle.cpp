#include "ossa/motion/procedural/clips.h"
#include "ossa/motion/procedural/standing.h"

namespace ossa {
namespace {

constexpr float duration_s = 7;
constexpr int breath_count = 2;

Attitude idle_at(float time_s) {
  static const Cycle weight(
      duration_s,
      {{0, resting_weight}, {1, 0.9f}, {2, 1}, {3.6f, -0.8f}, {5.1f, -1}, {6.7f, resting_weight}});
  // A head turns quickly and then dwells. It dips as it goes, and the chest comes after.
  static const Cycle glance(
      duration_s, {{0.8f, 0}, {1.4f, 10}, {2.7f, 11.5f}, {3.5f, -7}, {5.1f, -8.5f}, {5.9f, 0}});
  static const Cycle dip(duration_s, {{0.7f, 0},
                                      {1.05f, 1.5f},
                                      {1.6f, -1},
                                      {2.6f, -0.5f},
                                      {3.05f, 2.5f},
                                      {3.7f, 0.5f},
                                      {5.4f, 1.5f},
                                      {6.1f, 0}});
  // Each hand closes a little and loosens, at its own time.
  static const Cycle flex(duration_s,
                          {{1.2f, 0}, {1.8f, 1}, {2.2f, 0.9f}, {2.9f, -0.4f}, {4.2f, 0}});
  const float phase = time_s / duration_s;
  Attitude body = stand(weight, time_s, breath_at(breath_count * phase));
  body.hips_offset.z += 0.004f * wave(2 * phase, 0.25f);
  body.chest.turn_left += 0.22f * glance(time_s - 0.2f);
  body.gaze += {dip(time_s), glance(time_s), 0};
  for (const Side side : both_sides) {
    const float own_s = time_s - (side == Side::left ? 0 : 2.4f);
    ArmAttitude& arm = body.arms[static_cast<int>(side)];
    arm.forward += (side == Side::left ? 1.2f : 0.8f) * wave(2 * phase, 0.25f);
    arm.wrist -= 3 * flex(own_s);
    arm.grip += 0.12f * flex(own_s);
    arm.fan += 0.15f * (flex(own_s) - flex(own_s - 0.2f));
  }
  return body;
}

}  // namespace

Clip idle_clip() { return key_standing(duration_s, true, idle_at); }

}  // namespace ossa
