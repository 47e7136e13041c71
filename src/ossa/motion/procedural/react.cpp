#include "ossa/motion/procedural/clips.h"
#include "ossa/motion/procedural/standing.h"

namespace ossa {
namespace {

constexpr float duration_s = 1.9f;

// clang-format off
constexpr ArmAttitude
    flung{.shrug = 11, .shoulder_forward = -3, .forward = 16, .outward = 22, .roll_in = -6,
          .elbow = 112, .palm_back = 42, .wrist = -30, .grip = 0.06f, .spread = 1},
    guarding{.shrug = 6, .forward = 12, .outward = 17, .roll_in = 2, .elbow = 102, .palm_back = 34,
             .wrist = -18, .grip = 0.2f, .spread = 0.5f, .fan = 0.08f},
    flung_low{.shrug = 9, .shoulder_forward = -4, .forward = 4, .outward = 24, .roll_in = -10,
              .elbow = 98, .palm_back = 38, .wrist = -26, .grip = 0.08f, .spread = 0.9f},
    guarding_low{.shrug = 5, .forward = 2, .outward = 18, .roll_in = 0, .elbow = 84,
                 .palm_back = 28, .wrist = -12, .grip = 0.24f, .spread = 0.4f},
    slack{.shrug = -1, .forward = -5, .outward = 8.5f, .roll_in = 12, .elbow = 14, .palm_back = 10,
          .wrist = 8, .grip = 0.29f};
// clang-format on

Attitude react_at(float time_s) {
  static const Cycle weight(
      duration_s, {{0, resting_weight}, {0.4f, -0.5f}, {0.8f, -0.6f}, {1.6f, resting_weight}});
  // A start has no anticipation. It runs down the body from the head, and ebbs far more slowly.
  static const Cycle start(
      duration_s,
      {{0.02f, 0}, {0.22f, 1}, {0.45f, 0.8f}, {0.8f, 0.68f}, {1.42f, -0.1f}, {1.75f, 0}});
  static const ArmMoves right(duration_s, {{0.02f, hanging_arm},
                                           {0.27f, flung},
                                           {0.8f, guarding},
                                           {1.45f, slack},
                                           {1.72f, hanging_arm}});
  static const ArmMoves left(duration_s, {{0.05f, hanging_arm},
                                          {0.32f, flung_low},
                                          {0.74f, guarding_low},
                                          {1.36f, slack},
                                          {1.7f, hanging_arm}});
  const float chest = start(time_s - 0.03f), hips = start(time_s - 0.09f);
  Attitude body = stand(weight, time_s, chest);
  body.hips_offset += Vec3(0, -0.016f, -0.045f) * hips;
  body.hips += {-hips, -4 * hips, 0};
  body.waist += {-5 * chest, -3 * chest, 0};
  body.chest += {-4 * chest, -6 * chest, 0};
  body.gaze += {-9 * start(time_s) + 9 * start(time_s - 0.12f), -6 * start(time_s), 3 * hips};
  right.move(time_s, Side::right, body);
  left.move(time_s, Side::left, body);
  return body;
}

}  // namespace

Clip react_clip() { return key_standing(duration_s, false, react_at); }

}  // namespace ossa
