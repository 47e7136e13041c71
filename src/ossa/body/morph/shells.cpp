#include "ossa/body/morph/shells.h"

#include "ossa/base/parallel.h"
#include "ossa/geometry/nearest.h"
#include "ossa/geometry/rays.h"
#include "ossa/geometry/topology.h"

namespace ossa::morphing {
namespace {

/// Searching without a reach is slow, so a shell far from all others tries only so many vertices.
constexpr std::size_t far_ties = 16;

constexpr int view_count = 64;
/// One ray can slip between the lips.
constexpr int views_needed = 2;

/// Evenly over the sphere, in an order that never stays long on one side of it.
std::array<Vec3, view_count> view_directions() {
  std::array<Vec3, view_count> directions;
  for (int i = 0; i < view_count; ++i) {
    const int k = i * 27 % view_count;
    const float y = 1 - (2 * k + 1.0f) / view_count;
    const float turn = k * pi * (3 - std::sqrt(5.0f));
    const float radius = std::sqrt(1 - y * y);
    directions[i] = {radius * std::cos(turn), y, radius * std::sin(turn)};
  }
  return directions;
}

bool is_seen(const RayCaster& rays, Vec3 point, Vec3 normal) {
  static const std::array<Vec3, view_count> directions = view_directions();
  int views = 0;
  for (const Vec3 direction : directions) {
    if (dot(direction, normal) < 0.1f || rays.blocked({point, direction})) continue;
    if (++views == views_needed) return true;
  }
  return false;
}

}  // namespace

RankedShells rank_shells(const WeldedMesh& mesh) {
  const Shells found = find_shells(find_neighbours(mesh.positions.size(), mesh.triangles));
  const std::vector<float> areas = vertex_areas(mesh.positions, mesh.triangles);
  RankedShells ranked{std::vector<Shell>(found.count), found.of_vertex};
  for (VertexIndex v = 0; v < areas.size(); ++v) {
    Shell& shell = ranked.shells[found.of_vertex[v]];
    shell.vertices.push_back(v);
    shell.area += areas[v];
    shell.bounds.add(mesh.positions[v]);
  }
  std::ranges::stable_sort(ranked.shells, std::greater(), &Shell::area);
  for (int rank = 0; rank < found.count; ++rank) {
    for (const VertexIndex v : ranked.shells[rank].vertices) ranked.of_vertex[v] = rank;
  }
  return ranked;
}

std::vector<std::array<VertexIndex, 2>> shell_ties(const WeldedMesh& mesh, float reach_m) {
  const RankedShells ranked = rank_shells(mesh);
  std::vector<std::array<VertexIndex, 2>> ties;
  if (ranked.shells.size() < 2) return ties;
  const NearestSurface surface(mesh.positions, mesh.triangles);
  const auto tie = [&](VertexIndex v, float within) {
    const auto found = surface.to(mesh.positions[v], within, [&](const NearestPoint& it) {
      return ranked.of_vertex[mesh.triangles[it.triangle][0]] < ranked.of_vertex[v];
    });
    if (!found) return;
    const Vec3 w = found->weights;
    const int corner = w.x >= std::max(w.y, w.z) ? 0 : w.y >= w.z ? 1 : 2;
    ties.push_back({v, mesh.triangles[found->triangle][corner]});
  };
  const auto gap = [&](const std::array<VertexIndex, 2>& it) {
    return distance(mesh.positions[it[0]], mesh.positions[it[1]]);
  };
  for (const Shell& shell : std::span(ranked.shells).subspan(1)) {
    const std::ptrdiff_t before = std::ssize(ties);
    for (const VertexIndex v : shell.vertices) tie(v, reach_m);
    if (std::ssize(ties) > before) continue;
    const std::size_t stride = shell.vertices.size() / far_ties + 1;
    for (std::size_t i = 0; i < shell.vertices.size(); i += stride)
      tie(shell.vertices[i], infinity);
    const auto added = std::ranges::subrange(ties.begin() + before, ties.end());
    if (added.empty()) continue;
    const float limit = 2 * gap(std::ranges::min(added, {}, gap));
    ties.erase(std::ranges::remove_if(added, [&](auto it) { return gap(it) > limit; }).begin(),
               ties.end());
  }
  return ties;
}

std::vector<Triangle> outer_triangles(const WeldedMesh& mesh) {
  const RayCaster rays(mesh.positions, mesh.triangles);
  const float lift = 2e-5f * length(bounds_of(mesh.positions).size());
  std::vector<int> sides(mesh.triangles.size());
  parallel_blocks(sides.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t t = begin; t < end; ++t) {
      const Vec3 normal = unit(area_normal(mesh.positions, mesh.triangles[t]));
      const Vec3 centre = interpolate(mesh.positions, mesh.triangles[t], Vec3(1 / 3.0f));
      sides[t] = is_seen(rays, centre + lift * normal, normal)    ? 1
                 : is_seen(rays, centre - lift * normal, -normal) ? -1
                                                                  : 0;
    }
  });
  std::vector<Triangle> outer;
  for (std::size_t t = 0; t < sides.size(); ++t) {
    const auto [a, b, c] = mesh.triangles[t];
    if (sides[t] != 0) outer.push_back(sides[t] > 0 ? Triangle{a, b, c} : Triangle{a, c, b});
  }
  return outer;
}

}  // namespace ossa::morphing
