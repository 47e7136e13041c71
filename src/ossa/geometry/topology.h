#pragma once

#include <span>
#include <vector>

#include "ossa/model/mesh.h"

namespace ossa {

/// The vertices that share an edge with each vertex.
struct Neighbours {
  std::vector<std::uint32_t> first;  ///< One entry a vertex and one more.
  std::vector<VertexIndex> items;

  /// Ascending.
  std::span<const VertexIndex> of(std::size_t vertex) const {
    return std::span(items).subspan(first[vertex], first[vertex + 1] - first[vertex]);
  }
  std::size_t vertex_count() const { return first.size() - 1; }
};

Neighbours find_neighbours(std::size_t vertex_count, std::span<const Triangle> triangles);

/// The connected pieces of a mesh, numbered in the order of their first vertices.
struct Shells {
  std::vector<int> of_vertex;
  int count = 0;
};

Shells find_shells(const Neighbours& neighbours);

/// A third of the area of the triangles round each vertex.
std::vector<float> vertex_areas(std::span<const Vec3> positions,
                                std::span<const Triangle> triangles);
/// Of unit length and weighted by area; zero for a vertex in no triangle.
std::vector<Vec3> vertex_normals(std::span<const Vec3> positions,
                                 std::span<const Triangle> triangles);

}  // namespace ossa
