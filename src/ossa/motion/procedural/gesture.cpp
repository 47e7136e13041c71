#include "ossa/motion/procedural/clips.h"
#include "ossa/motion/procedural/standing.h"

namespace ossa {
namespace {

constexpr float duration_s = 2.5f;

// The hand is held well out, to stay clear of a large head.
// clang-format off
constexpr ArmAttitude
    rising{.shrug = 2, .forward = 12, .outward = 22, .roll_in = -14, .elbow = 82, .palm_back = 30,
           .wrist = 16, .grip = 0.25f},
    raised{.shrug = 8, .forward = 30, .outward = 46, .roll_in = -50, .elbow = 96,
           .palm_back = 42, .wrist = -16, .grip = 0.05f, .spread = 0.8f},
    easing{.shrug = 6, .forward = 27, .outward = 43, .roll_in = -48, .elbow = 97,
           .palm_back = 40, .wrist = -12, .grip = 0.1f, .spread = 0.5f, .fan = 0.05f},
    falling{.shrug = 1, .forward = 8, .outward = 20, .roll_in = -14, .elbow = 72, .palm_back = 26,
            .wrist = 6, .grip = 0.24f},
    swung_past{.forward = -7, .outward = 9, .roll_in = 12, .elbow = 13, .palm_back = 10,
               .wrist = 8, .grip = 0.28f};
// clang-format on

Attitude gesture_at(float time_s) {
  static const Cycle weight(duration_s,
                            {{0, resting_weight}, {0.6f, 1}, {1.4f, 0.9f}, {2.2f, resting_weight}});
  static const ArmMoves arm(duration_s, {{0.04f, hanging_arm},
                                         {0.33f, rising},
                                         {0.6f, raised},
                                         {1.42f, easing},
                                         {1.74f, falling},
                                         {2.08f, swung_past},
                                         {2.35f, hanging_arm}});
  // Positive is outward. The forearm leads, and the hand follows it like a flag.
  static const Cycle swing(duration_s, {{0.4f, 0},
                                        {0.66f, 1},
                                        {0.86f, -0.9f},
                                        {1.06f, 1},
                                        {1.27f, -0.7f},
                                        {1.48f, 0.5f},
                                        {1.75f, 0}});
  static const Cycle open(duration_s, {{0.08f, 0}, {0.55f, 1}, {1.4f, 0.85f}, {2.2f, 0}});
  Attitude body = stand(weight, time_s, 0.8f * open(time_s));
  body.waist += {0, -1.5f * open(time_s), open(time_s)};
  body.chest +=
      {-open(time_s), -3 * open(time_s - 0.05f), 2 * open(time_s - 0.05f) + 0.5f * swing(time_s)};
  body.gaze += {-4 * open(time_s + 0.06f), 0, -4 * open(time_s - 0.15f)};
  arm.move(time_s, Side::right, body);
  auto& [left, right] = body.arms;
  right.roll_in -= 14 * swing(time_s);
  right.outward -= 2 * swing(time_s);
  right.wrist_down += 14 * swing(time_s - 0.06f);
  left.outward += 2 * open(time_s - 0.15f);
  left.elbow += 5 * open(time_s - 0.2f);
  return body;
}

}  // namespace

Clip gesture_clip() { return key_standing(duration_s, false, gesture_at); }

}  // namespace ossa
