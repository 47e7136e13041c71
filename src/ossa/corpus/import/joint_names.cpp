#include "ossa/corpus/import/joint_names.h"

#include <map>

#include "ossa/base/error.h"

namespace ossa::corpus {
namespace {

struct Target {
  int joint = none;  ///< `none` for one that the corpus does not have.
  int link = 0;      ///< 1 for the child, where two make one joint.
};
using Targets = std::map<std::string, Target>;

Targets our_targets() {
  Targets targets;
  for (const Role role : all_roles) targets[std::string(role_name(role))] = {};
  for (int j = 0; j < joint_count; ++j) targets[std::string(role_name(joint_roles[j]))] = {j};
  return targets;
}

Targets soma_targets() {
  using enum Role;
  Targets targets{{"Root", {}},
                  {"Hips", {joint_of(hips)}},
                  {"Spine1", {joint_of(spine)}},
                  {"Spine2", {joint_of(chest)}},
                  {"Chest", {joint_of(upper_chest)}},
                  {"Neck1", {joint_of(neck)}},
                  {"Neck2", {joint_of(neck), 1}},
                  {"Head", {joint_of(head)}},
                  {"HeadEnd", {}},
                  {"Jaw", {}}};
  constexpr std::pair<const char*, Role> limbs[] = {
      {"Shoulder", left_shoulder}, {"Arm", left_upper_arm}, {"ForeArm", left_lower_arm},
      {"Hand", left_hand},         {"Leg", left_upper_leg}, {"Shin", left_lower_leg},
      {"Foot", left_foot},         {"ToeBase", left_toes}};
  constexpr std::array fingers{"Thumb", "Index", "Middle", "Ring", "Pinky"};
  for (const Side side : both_sides) {
    const std::string prefix = side == Side::left ? "Left" : "Right";
    targets[prefix + "Eye"] = targets[prefix + "ToeEnd"] = {};
    for (const auto& [name, role] : limbs) targets[prefix + name] = {joint_of(on(side, role))};
    for (const Finger finger : all_fingers) {
      const std::string stem = prefix + "Hand" + fingers[static_cast<int>(finger)];
      // The four fingers begin with a metacarpal, which goes with the first knuckle.
      const int extra = finger == Finger::thumb ? 0 : 1;
      for (int n = 0; n < 3 + extra; ++n) {
        targets[stem + std::to_string(n + 1)] = {
            joint_of(finger_role(side, finger, std::max(n - extra, 0))), n == extra};
      }
      targets[stem + "End"] = {};
    }
  }
  return targets;
}

}  // namespace

ByJoint<Quat> on_our_joints(JointNames names, std::span<const NamedRotation> rotations) {
  static const Targets ours = our_targets(), somas = soma_targets();
  const Targets& targets = names == JointNames::soma ? somas : ours;
  ByJoint<Quat> result;
  for (const auto& [name, rotation] : rotations) {
    const auto found = targets.find(name);
    if (found == targets.end()) {
      fail("\"{}\" is no joint of the skeleton {}", name,
           names == JointNames::soma ? "\"soma\", whose names are such as LeftForeArm"
                                     : "\"ossa\", whose names are such as leftLowerArm");
    }
    const auto [joint, link] = found->second;
    if (joint != none)
      result[joint] = link == 0 ? rotation * result[joint] : result[joint] * rotation;
  }
  return result;
}

}  // namespace ossa::corpus
