#include "ossa/motion/procedural/clips.h"
#include "ossa/motion/procedural/standing.h"

namespace ossa {
namespace {

constexpr float duration_s = 8;
constexpr int breath_count = 2;

// A gesture is a lift, a quick stroke that lands on a stressed word, and a hold that drifts. The
// forearms hardly turn in, or large hands on narrow shoulders would pass through each other.
// clang-format off
constexpr ArmAttitude
    ready{.forward = 2, .outward = 13, .roll_in = 8, .elbow = 72, .palm_back = -8, .wrist = 6,
          .grip = 0.32f, .wrist_down = 8},
    lifted{.shrug = 1, .forward = 8, .outward = 15, .roll_in = 9, .elbow = 98, .palm_back = -14,
           .wrist = 8, .grip = 0.34f, .fan = 0.08f},
    offered{.shrug = 2, .shoulder_forward = 2, .forward = 14, .outward = 12, .roll_in = -10,
            .elbow = 68, .palm_back = -58, .wrist = -14, .grip = 0.08f, .wrist_down = 6,
            .spread = 0.7f},
    held{.shrug = 1, .shoulder_forward = 1, .forward = 11, .outward = 12, .roll_in = -4,
         .elbow = 75, .palm_back = -48, .wrist = -6, .grip = 0.17f, .wrist_down = 6,
         .spread = 0.4f, .fan = 0.06f},
    chopped{.shoulder_forward = 3, .forward = 17, .outward = 13, .roll_in = 2, .elbow = 66,
            .palm_back = -14, .wrist = -8, .grip = 0.12f, .wrist_down = 12, .spread = 0.3f},
    cocked{.shoulder_forward = 2, .forward = 14, .outward = 14, .roll_in = 5, .elbow = 86,
           .palm_back = -12, .wrist = -4, .grip = 0.2f, .spread = 0.2f, .fan = 0.1f},
    wide{.shrug = 7, .forward = 7, .outward = 15, .roll_in = -26, .elbow = 80, .palm_back = -60,
         .wrist = -18, .grip = 0.06f, .spread = 1},
    lowered{.forward = -2, .outward = 10, .roll_in = 10, .elbow = 34, .palm_back = 4, .wrist = 8,
            .grip = 0.3f, .wrist_down = 4};
// clang-format on

/// The right hand leads. It offers a point, beats out two more, opens with the left, and sums up.
void move_hands(float time_s, Attitude& body) {
  static const ArmMoves right(duration_s, {{0, ready},
                                           {0.4f, lifted},
                                           {0.78f, offered},
                                           {1.45f, held},
                                           {1.95f, lifted},
                                           {2.2f, chopped},
                                           {2.48f, cocked},
                                           {2.72f, chopped},
                                           {3.4f, ready},
                                           {3.95f, lifted},
                                           {4.4f, wide},
                                           {5.15f, held},
                                           {5.9f, lowered},
                                           {6.4f, lowered},
                                           {6.95f, cocked},
                                           {7.22f, chopped}});
  static const ArmMoves left(duration_s, {{0.15f, ready},
                                          {0.9f, cocked},
                                          {1.9f, lowered},
                                          {3.1f, hanging_arm},
                                          {4.0f, lifted},
                                          {4.47f, wide},
                                          {5.1f, held},
                                          {5.55f, lifted},
                                          {5.88f, offered},
                                          {6.6f, held},
                                          {7.4f, ready}});
  right.move(time_s, Side::right, body);
  left.move(time_s, Side::left, body);
}

Attitude talk_at(float time_s) {
  static const Cycle weight(
      duration_s,
      {{0, resting_weight}, {1.2f, -0.5f}, {3, -0.9f}, {4.4f, -0.1f}, {5.8f, 0.9f}, {7, 0.8f}});
  // The head rises before each stroke, and comes down just ahead of the hand.
  static const Cycle stress(duration_s, {{0, 0},
                                         {0.42f, -3},
                                         {0.74f, 4.5f},
                                         {1.2f, 0.5f},
                                         {1.92f, -3},
                                         {2.18f, 5},
                                         {2.45f, 0},
                                         {2.7f, 5.5f},
                                         {3.2f, 0.5f},
                                         {3.85f, 2},
                                         {4.4f, -5},
                                         {5, -2},
                                         {5.5f, -3},
                                         {5.85f, 4},
                                         {6.35f, 0},
                                         {6.92f, -2.5f},
                                         {7.2f, 4.5f},
                                         {7.6f, 0.5f}});
  static const Cycle turn(duration_s, {{0, 0},
                                       {0.8f, -4},
                                       {2.4f, 1},
                                       {3.1f, 0},
                                       {3.6f, 8},
                                       {4.05f, 7},
                                       {4.6f, -1},
                                       {5.9f, 4},
                                       {7.1f, -2}});
  static const Cycle tilt(
      duration_s,
      {{0, 0}, {1, 3.5f}, {2.3f, -1}, {3.6f, -2}, {4.6f, 5}, {5.3f, 3.5f}, {6.1f, -3}, {7.2f, -1}});
  // Toward the listener, with the shoulder of the hand that speaks.
  static const Cycle lean(duration_s, {{0.2f, 0},
                                       {0.9f, 1.5f},
                                       {1.7f, 0.5f},
                                       {2.7f, 3},
                                       {3.6f, 0.5f},
                                       {4.5f, -2.5f},
                                       {6, 1},
                                       {7.3f, 1.5f}});
  static const Cycle twist(
      duration_s, {{0.2f, 0}, {0.9f, 4}, {1.7f, 2}, {2.7f, 6}, {4.2f, 0}, {6, -5}, {7.3f, 2}});
  Attitude body = stand(weight, time_s, breath_at(breath_count * time_s / duration_s));
  body.hips_offset.z += 0.003f * lean(time_s);
  body.waist += {0.5f * lean(time_s), 0.3f * twist(time_s), 0};
  body.chest += {lean(time_s - 0.08f) + 0.2f * stress(time_s - 0.06f), twist(time_s - 0.08f),
                 0.2f * tilt(time_s - 0.1f)};
  body.gaze += {stress(time_s), turn(time_s), tilt(time_s)};
  move_hands(time_s, body);
  return body;
}

}  // namespace

Clip talk_clip() { return key_standing(duration_s, true, talk_at); }

}  // namespace ossa
