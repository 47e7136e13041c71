#pragma once

#include <vector>

#include "ossa/rig/weights/bones.h"

namespace ossa::binding {

/// What the skeleton alone says of one vertex: which bone warms it, and how strongly.
struct Source {
  BoneIndex bone = none;
  Weights shares;  ///< Its own, less what goes across a joint or to the other leg.
  float distance = 0;
  float heat = 0;             ///< Per unit of area. Weights blend over about its inverse root.
  bool is_bare = false;       ///< No other surface lies between it and the bone.
  float other_leg_share = 0;  ///< Above zero where it goes round both legs, as a skirt does.
};

/// For each vertex of the proxy, the nearest bone that it reaches without crossing a gap. Springs
/// are considered only for the shells that `is_loose` marks, if it is not empty.
std::vector<Source> find_sources(const Figure& figure, std::span<const Bone> bones,
                                 const std::vector<bool>& is_loose = {});

}  // namespace ossa::binding
