#pragma once

#include <vector>

#include "ossa/geometry/rays.h"
#include "ossa/geometry/voxels.h"
#include "ossa/rig/weights/bind.h"
#include "ossa/rig/weights/duties.h"
#include "ossa/rig/weights/proxy.h"

namespace ossa::binding {

/// The figure's shape, in the three forms that questions about it need.
struct Figure {
  explicit Figure(Proxy proxy);

  Proxy mesh;
  RayCaster rays;
  VoxelSolid solid;
};

/// A position in a list of bones, or `none`. The solver's Weights count in these, not in nodes.
using BoneIndex = int;

/// A joint that moves skin, as the lines that it holds.
struct Bone {
  NodeIndex node = none;
  Duty duty = Duty::body;  ///< Or `spring`, or `eye`.
  BoneIndex parent = none;
  std::optional<Role> role;   ///< The joint's own, or that of the nearest above it.
  bool is_appendage = false;  ///< No role is on it or below it, as none is on a tail.
  /// The bone proper comes first; any others branch off to children, as in a palm.
  std::vector<Segment> segments;
  std::vector<NodeIndex> twists;
  BoneIndex other_leg = none;  ///< The same bone of the other leg, with which it shares a skirt.
};

/// Parents first, and at least one. `body` may be null.
std::vector<Bone> find_bones(const Scene& scene, std::span<const Mat4> world, const Humanoid* body,
                             std::span<const BoneEnd> ends, const Figure& figure);

/// Whether two bones are one, or meet at a joint.
inline bool adjoin(std::span<const Bone> bones, BoneIndex a, BoneIndex b) {
  return a == b || bones[a].parent == b || bones[b].parent == a;
}

}  // namespace ossa::binding
