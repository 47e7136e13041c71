#pragma once

#include <array>
#include <string>
#include <string_view>

#include "ossa/model/scene.h"

namespace ossa {

/// Rigs that share joint names, hierarchy and joint axes, and so can share clips.
enum class SkeletonFamily { unreal, mixamo, vrm, godot };

inline constexpr std::array all_skeleton_families{SkeletonFamily::unreal, SkeletonFamily::mixamo,
                                                  SkeletonFamily::vrm, SkeletonFamily::godot};

std::string_view family_name(SkeletonFamily family);
/// An unknown name is an Error that lists the known.
SkeletonFamily family_named(std::string_view name);

/// The family's joints on the standard body (proportions.h), resting in its T-pose, with
/// `declared_roles` filled. Local rotations made for it pose any rig of the family alike, whatever
/// that rig's proportions or rest pose, because each joint's axes lie the same way in its limb.
Scene preset_skeleton(SkeletonFamily family);

/// The name of a limb segment's twist joint: "lowerarm_twist_01_l". They count from 1, starting at
/// the shoulder or hip on an upper segment, and at the wrist or ankle on a lower one.
std::string twist_joint_name(SkeletonFamily family, Role segment, int number);

}  // namespace ossa
