#pragma once

#include <vector>

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// The shape that deformation is measured against. Vertices are numbered as a Skinner does.
struct RestingSkin {
  std::vector<Transform> world;  ///< Of each node.
  std::vector<Vec3> points;
  std::vector<NodeIndex> owners;  ///< As SkinPoint::owner.
  std::vector<Triangle> triangles;
};

/// The scene at rest, with its morphs' rest weights; or as it was bound, for a body that rests in
/// mid-stride. `body` may be null.
RestingSkin resting_skin(const Scene& scene, const Humanoid* body);

}  // namespace ossa
