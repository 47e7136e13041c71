#include "ossa/geometry/weld.h"

#include <bit>

#include "ossa/model/skin_points.h"

namespace ossa {
namespace {

constexpr VertexIndex no_vertex = ~VertexIndex{0};

/// Chains of the points in each cell of a grid. Cells that hash alike share a chain.
class CellChains {
 public:
  using Cell = glm::i64vec3;

  explicit CellChains(std::size_t points) : heads_(std::bit_ceil(2 * points + 1), no_vertex) {}

  VertexIndex head(Cell cell) const { return heads_[bucket(cell)]; }
  VertexIndex next(VertexIndex point) const { return next_[point]; }
  /// Points are numbered as they are added.
  void add(Cell cell) { next_.push_back(std::exchange(heads_[bucket(cell)], next_.size())); }

 private:
  std::size_t bucket(Cell cell) const {
    const glm::u64vec3 c(cell);
    const std::uint64_t mixed =
        c.x * 0x9e3779b97f4a7c15U + c.y * 0xc2b2ae3d27d4eb4fU + c.z * 0xd6e8feb86659fd93U;
    return (mixed >> 32) & (heads_.size() - 1);
  }

  std::vector<VertexIndex> heads_;
  std::vector<VertexIndex> next_;
};

}  // namespace

WeldedMesh weld(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                float tolerance) {
  WeldedMesh mesh;
  CellChains chains(positions.size());
  // Cells are much wider than the tolerance, so that most searches look in one.
  const float per_cell = 1 / std::max(16 * tolerance, 1e-12f);
  const auto cell_of = [&](Vec3 p) {
    return is_finite(p) ? CellChains::Cell(floor(clamp(p * per_cell, -1e18f, 1e18f) + 0.37f))
                        : CellChains::Cell(0);
  };
  const auto find = [&](Vec3 p) {
    const CellChains::Cell low = cell_of(p - tolerance);
    const CellChains::Cell high = min(cell_of(p + tolerance), low + CellChains::Cell(1));
    for (auto x = low.x; x <= high.x; ++x) {
      for (auto y = low.y; y <= high.y; ++y) {
        for (auto z = low.z; z <= high.z; ++z) {
          for (VertexIndex v = chains.head({x, y, z}); v != no_vertex; v = chains.next(v)) {
            if (distance(mesh.positions[v], p) <= tolerance) return v;
          }
        }
      }
    }
    return no_vertex;
  };
  mesh.welded.reserve(positions.size());
  for (const Vec3 p : positions) {
    VertexIndex v = find(p);
    if (v == no_vertex) {
      v = mesh.positions.size();
      mesh.positions.push_back(p);
      mesh.first.push_back(mesh.welded.size());
      chains.add(cell_of(p));
    }
    mesh.welded.push_back(v);
  }
  for (const auto [i, j, k] : triangles) {
    const Triangle t{mesh.welded[i], mesh.welded[j], mesh.welded[k]};
    if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) mesh.triangles.push_back(t);
  }
  return mesh;
}

std::vector<Triangle> scene_triangles(const Scene& scene) {
  std::vector<Triangle> triangles;
  VertexIndex first = 0;
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      for (const auto [a, b, c] : triangulate(surface)) {
        triangles.push_back({first + a, first + b, first + c});
      }
      first += surface.positions.size();
    }
  }
  return triangles;
}

WeldedMesh weld_scene(const Scene& scene, std::span<const Mat4> world) {
  std::vector<Vec3> positions;
  Bounds bounds;
  for (const SkinPoint& point : skin_points(scene, world)) {
    bounds.add(positions.emplace_back(point.position));
  }
  return weld(positions, scene_triangles(scene), 2e-6f * length(bounds.size()));
}

}  // namespace ossa
