#pragma once

#include <span>

#include "ossa/base/math.h"
#include "ossa/model/role.h"

namespace ossa {

/// The unit vector from a posed body's right to its left, across its hips and its shoulders alike.
inline Vec3 body_left(const RoleMap& roles, std::span<const Transform> world) {
  const auto across = [&](Role left) {
    return unit(world[roles[left]].translation - world[roles[opposite(left)]].translation);
  };
  return unit(across(Role::left_upper_leg) + across(Role::left_upper_arm), axis_x);
}

}  // namespace ossa
