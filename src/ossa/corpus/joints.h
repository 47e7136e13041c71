#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ossa/model/index.h"
#include "ossa/model/role.h"

// What labels speak of: joints, keypoints and parts of the body.
namespace ossa::corpus {

/// VRM's humanoid without jaw and eyes, in the order of `Role`, which has parents first.
inline constexpr int joint_count = role_count - 3;

inline constexpr std::array<Role, joint_count> joint_roles = [] {
  std::array<Role, joint_count> roles{};
  int next = 0;
  for (const Role role : all_roles) {
    if (role != Role::jaw && on(Side::left, role) != Role::left_eye) roles[next++] = role;
  }
  return roles;
}();

/// Not for the jaw or an eye.
constexpr int joint_of(Role role) {
  return static_cast<int>(role) - (role > Role::jaw) - (role > Role::left_eye) -
         (role > Role::right_eye);
}

inline constexpr std::array<int, joint_count> joint_parents = [] {
  std::array<int, joint_count> parents{};
  for (int j = 0; j < joint_count; ++j) parents[j] = j - 1;
  for (const Side side : both_sides) {
    parents[joint_of(on(side, Role::left_shoulder))] = joint_of(Role::upper_chest);
    parents[joint_of(on(side, Role::left_upper_leg))] = joint_of(Role::hips);
    for (const Finger finger : all_fingers) {
      parents[joint_of(finger_role(side, finger, 0))] = joint_of(on(side, Role::left_hand));
    }
  }
  return parents;
}();

template <class T>
using ByJoint = std::array<T, joint_count>;

/// COCO's, in its order. Left is the person's own.
inline constexpr std::array<std::string_view, 17> keypoint_names{
    "nose",           "left_eye",   "right_eye",   "left_ear",   "right_ear",   "left_shoulder",
    "right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist", "left_hip",
    "right_hip",      "left_knee",  "right_knee",  "left_ankle", "right_ankle"};
inline constexpr int keypoint_count = keypoint_names.size();
/// The first keypoints lie on the skin of the face. The others are joints, inside the body.
inline constexpr int face_keypoint_count = 5;

/// Clothes have the part that they cover.
enum class Part : std::uint8_t {
  nothing,
  head,
  neck,
  torso,
  left_upper_arm,
  left_lower_arm,
  left_hand,
  left_upper_leg,
  left_lower_leg,
  left_foot,
  right_upper_arm,
  right_lower_arm,
  right_hand,
  right_upper_leg,
  right_lower_leg,
  right_foot,
};
inline constexpr std::array<std::string_view, 16> part_names{"nothing",
                                                             "head",
                                                             "neck",
                                                             "torso",
                                                             "left_upper_arm",
                                                             "left_lower_arm",
                                                             "left_hand",
                                                             "left_upper_leg",
                                                             "left_lower_leg",
                                                             "left_foot",
                                                             "right_upper_arm",
                                                             "right_lower_arm",
                                                             "right_hand",
                                                             "right_upper_leg",
                                                             "right_lower_leg",
                                                             "right_foot"};

/// The part that a joint moves.
constexpr Part part_of(Role role) {
  if (role == Role::head) return Part::head;
  if (role == Role::neck) return Part::neck;
  const Role left = on(Side::left, role);
  if (left <= Role::left_shoulder) return Part::torso;
  const Role bone = left == Role::left_toes ? Role::left_foot
                    : left > Role::left_eye ? Role::left_hand
                                            : left;
  const Part first = role == left ? Part::left_upper_arm : Part::right_upper_arm;
  return static_cast<Part>(static_cast<int>(first) + static_cast<int>(bone) -
                           static_cast<int>(Role::left_upper_arm));
}

}  // namespace ossa::corpus
