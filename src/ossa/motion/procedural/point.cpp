#include "ossa/motion/procedural/clips.h"
#include "ossa/motion/procedural/standing.h"

namespace ossa {
namespace {

constexpr float duration_s = 2.3f;

// The chest turns to the left, so an arm that points straight ahead is held outward of it.
// clang-format off
constexpr ArmAttitude
    drawn{.shrug = 2, .shoulder_forward = -2, .forward = 20, .outward = 15, .roll_in = 14,
          .elbow = 98, .palm_back = 18, .wrist = 4, .grip = 0.62f, .point = 0.75f},
    thrust{.shrug = 8, .shoulder_forward = 11, .forward = 82, .outward = 11, .roll_in = 20,
           .elbow = 8, .palm_back = 30, .wrist = -2, .grip = 0.88f, .wrist_down = 8, .point = 1},
    aimed{.shrug = 7, .shoulder_forward = 8, .forward = 79, .outward = 13, .roll_in = 20,
          .elbow = 16, .palm_back = 28, .wrist = -3, .grip = 0.86f, .wrist_down = 5, .point = 1},
    tiring{.shrug = 6, .shoulder_forward = 7, .forward = 76, .outward = 13, .roll_in = 20,
           .elbow = 18, .palm_back = 27, .wrist = -2, .grip = 0.82f, .wrist_down = 4, .point = 1},
    falling{.shrug = 1, .shoulder_forward = 2, .forward = 24, .outward = 12, .roll_in = 16,
            .elbow = 52, .palm_back = 18, .wrist = 8, .grip = 0.45f, .point = 0.4f},
    swung_past{.forward = -8, .outward = 9, .roll_in = 12, .elbow = 14, .palm_back = 10,
               .wrist = 8, .grip = 0.28f};
// clang-format on

Attitude point_at(float time_s) {
  static const Cycle weight(
      duration_s,
      {{0, resting_weight}, {0.2f, 0.6f}, {0.7f, -0.3f}, {1.3f, -0.4f}, {2, resting_weight}});
  static const ArmMoves arm(duration_s, {{0.04f, hanging_arm},
                                         {0.36f, drawn},
                                         {0.6f, thrust},
                                         {0.8f, aimed},
                                         {1.32f, tiring},
                                         {1.64f, falling},
                                         {1.94f, swung_past},
                                         {2.16f, hanging_arm}});
  // The trunk winds back before it follows the arm out.
  static const Cycle drive(
      duration_s, {{0.04f, 0}, {0.28f, -0.25f}, {0.6f, 1.1f}, {0.85f, 1}, {1.3f, 0.92f}, {2, 0}});
  static const Cycle chin(duration_s,
                          {{0, 0}, {0.3f, -4}, {0.62f, 3}, {0.9f, 0.5f}, {1.4f, 1}, {2, 0}});
  Attitude body = stand(weight, time_s, breath_at(time_s / duration_s));
  const float early = drive(time_s + 0.03f), late = drive(time_s - 0.15f);
  body.hips_offset.z += 0.014f * early;
  body.hips += {early, 4 * early, 0};
  body.waist += {drive(time_s), 3 * drive(time_s), 0};
  body.chest += {drive(time_s), 7 * drive(time_s - 0.03f), drive(time_s)};
  body.gaze += {chin(time_s), 0, -2 * late};
  arm.move(time_s, Side::right, body);
  ArmAttitude& left = body.arms[static_cast<int>(Side::left)];
  left.forward -= 4 * late;
  left.elbow += 8 * late;
  left.grip += 0.1f * late;
  return body;
}

}  // namespace

Clip point_clip() { return key_standing(duration_s, false, point_at); }

}  // namespace ossa
