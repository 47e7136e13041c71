#pragma once

#include <span>
#include <vector>

#include "ossa/model/scene.h"

namespace ossa {

/// Triangles in which the copies of a point, which UV seams and hard edges make, are one vertex.
struct WeldedMesh {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;  ///< Without those that welding collapsed.
  std::vector<VertexIndex> welded;  ///< For each vertex that was given, the one that it became.
  std::vector<VertexIndex> first;   ///< For each vertex here, the first that was given for it.
};

/// Joins points within `tolerance` of each other. Vertices keep the order of their first copies.
WeldedMesh weld(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                float tolerance);

/// The triangles of every mesh, over the vertices as `skin_points` and a Skinner number them.
std::vector<Triangle> scene_triangles(const Scene& scene);

/// Every mesh as `world` poses it, welded within a millionth or so of the scene's size. `welded` is
/// in the order of `skin_points`.
WeldedMesh weld_scene(const Scene& scene, std::span<const Mat4> world);

}  // namespace ossa
