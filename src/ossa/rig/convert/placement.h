#pragma once

#include <span>

#include "ossa/model/scene.h"

namespace ossa {

/// The turn that stands a body on +Y facing +Z, given the unit vectors along which its head and its
/// face point now.
inline Quat turn_to_stand(Vec3 up, Vec3 facing) {
  return quat_cast(transpose(Mat3(cross(up, facing), up, facing)));
}

/// The box round the meshes in a pose, with shape morphs at their rest weights; or round the nodes
/// where there is no mesh.
Bounds posed_bounds(const Scene& scene, std::span<const Transform> local);

/// Scales evenly, turns and shifts a whole scene, rigged or bare, with its clips, ground
/// velocities, morph deltas and joint offsets. Nothing is left on a root: joints end at unit scale,
/// and a mesh that is skinned, or that nothing moves, has its vertices in the world's space. Nodes
/// and vertices keep their indices.
void place_scene(Scene& scene, const Transform& placement);

}  // namespace ossa
