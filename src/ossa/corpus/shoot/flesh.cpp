#include "ossa/corpus/shoot/flesh.h"

namespace ossa::corpus {
namespace {

constexpr std::uint32_t bit_of(Part part) { return 1u << static_cast<int>(part); }

float depth_round(Role role) {
  switch (on(Side::left, role)) {
    case Role::hips:
    case Role::spine:
    case Role::chest:
    case Role::upper_chest:
      return 0.32f;
    case Role::left_upper_leg:
      return 0.22f;
    case Role::neck:
    case Role::head:
    case Role::left_shoulder:
      return 0.18f;
    case Role::left_upper_arm:
    case Role::left_lower_leg:
    case Role::left_foot:
      return 0.14f;
    case Role::left_lower_arm:
    case Role::left_hand:
    case Role::left_toes:
      return 0.1f;
    default:
      return 0.03f;  // A finger.
  }
}

}  // namespace

Flesh flesh_of_joint(int joint) {
  const Part own = part_of(joint_roles[joint]);
  Flesh flesh{bit_of(own), depth_round(joint_roles[joint])};
  for (int other = 0; other < joint_count; ++other) {
    // The bones of the trunk are so short that the next one's skin lies over them.
    const bool is_near = joint_parents[other] == joint && (own == Part::torso || own == Part::neck);
    if (is_near || other == joint_parents[joint])
      flesh.parts |= bit_of(part_of(joint_roles[other]));
  }
  return flesh;
}

Flesh flesh_of_keypoint(int keypoint) {
  const int joint = joint_of_keypoint(keypoint);
  return joint == none ? Flesh{bit_of(Part::head), 0.02f} : flesh_of_joint(joint);
}

int joint_of_keypoint(int keypoint) {
  constexpr std::array lefts{Role::left_upper_arm, Role::left_lower_arm, Role::left_hand,
                             Role::left_upper_leg, Role::left_lower_leg, Role::left_foot};
  const int place = keypoint - face_keypoint_count;
  return place < 0 ? none : joint_of(on(both_sides[place % 2], lefts[place / 2]));
}

}  // namespace ossa::corpus
