#include "ossa/rig/weights/proxy.h"

#include "ossa/base/parallel.h"
#include "ossa/geometry/nearest.h"

namespace ossa::binding {
namespace {

/// At least this many cells fit between a vertex and the skeleton.
constexpr float cells_to_skeleton = 3;
/// The finest cells, over the mesh's size: skin that a bone grazes needs no more.
constexpr float finest_cell = 1.0f / 512;

/// For each vertex a cube and its level, each level being twice as wide as the one before.
std::vector<glm::ivec4> cubes_of(std::span<const Vec3> positions, std::span<const Segment> skeleton,
                                 const Bounds& bounds, float size) {
  std::vector<glm::ivec4> cubes(positions.size());
  parallel_blocks(positions.size(), 2048, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) {
      float squared = square(size / 8);
      for (const Segment& segment : skeleton) {
        const Vec3 away = positions[v] - segment.nearest(positions[v]);
        squared = std::min(squared, dot(away, away));
      }
      const float wanted = std::sqrt(squared) / cells_to_skeleton / (finest_cell * size);
      const int level = std::ilogb(std::max(wanted, 1.0f));
      const float width = std::ldexp(finest_cell * size, level);
      cubes[v] = {round((positions[v] - bounds.centre()) / width), level};
    }
  });
  return cubes;
}

/// Numbers the pieces that edges within one cube join.
std::vector<VertexIndex> merge_within(std::span<const glm::ivec4> cubes,
                                      std::span<const Triangle> triangles) {
  std::vector<VertexIndex> leaders(cubes.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](VertexIndex v) {
    while (leaders[v] != v) v = leaders[v] = leaders[leaders[v]];
    return v;
  };
  for (const Triangle& triangle : triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const VertexIndex a = triangle[corner];
      const VertexIndex b = triangle[(corner + 1) % 3];
      if (cubes[a] != cubes[b]) continue;
      const auto [low, high] = std::minmax({leader(a), leader(b)});
      leaders[high] = low;
    }
  }
  std::vector<VertexIndex> merged(cubes.size());
  VertexIndex count = 0;
  for (VertexIndex v = 0; v < merged.size(); ++v) {
    merged[v] = leader(v) == v ? count++ : merged[leader(v)];
  }
  return merged;
}

}  // namespace

Proxy make_proxy(const WeldedMesh& mesh, std::span<const Segment> skeleton) {
  Proxy proxy;
  Bounds bounds;
  for (const Vec3 position : mesh.positions) bounds.add(position);
  proxy.size = std::max({bounds.size().x, bounds.size().y, bounds.size().z, 1e-6f});
  proxy.merged =
      merge_within(cubes_of(mesh.positions, skeleton, bounds, proxy.size), mesh.triangles);

  std::vector<glm::dvec4> sums(std::ranges::max(proxy.merged) + 1);
  for (std::size_t v = 0; v < proxy.merged.size(); ++v) {
    sums[proxy.merged[v]] += glm::dvec4(mesh.positions[v], 1);
  }
  for (const glm::dvec4& sum : sums) proxy.positions.emplace_back(sum / sum.w);
  for (const auto [i, j, k] : mesh.triangles) {
    const Triangle t{proxy.merged[i], proxy.merged[j], proxy.merged[k]};
    if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) proxy.triangles.push_back(t);
  }
  proxy.areas = vertex_areas(proxy.positions, proxy.triangles);
  for (float& area : proxy.areas) area += square(1e-4f * proxy.size);  // Loose points count too.
  proxy.shells = find_shells(find_neighbours(proxy.positions.size(), proxy.triangles));
  return proxy;
}

Weights mix_corners(std::span<const Weights> weights, const Triangle& triangle, Vec3 shares) {
  Weights mixed;
  mixed.reserve(weights[triangle[0]].size() + 1);
  for (int corner = 0; corner < 3; ++corner) {
    add_weights(mixed, weights[triangle[corner]], shares[corner]);
  }
  return mixed;
}

std::vector<Weights> weights_from_proxy(const Proxy& proxy, std::span<const Weights> weights,
                                        const WeldedMesh& mesh) {
  const NearestSurface surface(proxy.positions, proxy.triangles);
  std::vector<Weights> result(mesh.positions.size());
  parallel_blocks(result.size(), 1024, [&](std::size_t begin, std::size_t end) {
    VertexIndex own = 0;
    const NearestSurface::Filter is_round_own = [&](const NearestPoint& it) {
      return std::ranges::count(proxy.triangles[it.triangle], own) > 0;
    };
    for (std::size_t v = begin; v < end; ++v) {
      own = proxy.merged[v];
      const float moved = distance(mesh.positions[v], proxy.positions[own]);
      const auto found =
          moved > 0 ? surface.to(mesh.positions[v], moved, is_round_own) : std::nullopt;
      result[v] = found ? mix_corners(weights, proxy.triangles[found->triangle], found->weights)
                        : weights[own];
    }
  });
  return result;
}

}  // namespace ossa::binding
