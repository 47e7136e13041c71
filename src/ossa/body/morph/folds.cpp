#include "ossa/body/morph/folds.h"

#include "ossa/body/morph/shells.h"
#include "ossa/geometry/topology.h"

namespace ossa::morphing {
namespace {

/// Mending leaves room to spare, so that mixes of morphs and posed skin do not fold either.
constexpr float safe_cosine = 0.2f;
constexpr float safe_area_share = 0.05f;
constexpr int most_rounds = 120;
/// A fold that outlasts this many rounds is given one more ring of vertices to spread over.
constexpr int rounds_per_ring = 6;

bool is_folded(const WeldedMesh& mesh, std::span<const Vec3> moved, const Triangle& t,
               float least_cosine, float least_area_share) {
  const Vec3 before = area_normal(mesh.positions, t);
  const Vec3 u = mesh.positions[t[1]] - mesh.positions[t[0]];
  const Vec3 v = mesh.positions[t[2]] - mesh.positions[t[0]];
  // A triangle without area faces no way.
  if (length(before) <= 1e-4f * length(u) * length(v)) return false;
  return std::ranges::any_of(std::array{1.0f, 0.5f}, [&](float share) {
    const Vec3 after =
        cross(mix(u, moved[t[1]] - moved[t[0]], share), mix(v, moved[t[2]] - moved[t[0]], share));
    return dot(unit(before), after) <=
           std::max(least_cosine * length(after), least_area_share * length(before));
  });
}

void widen(const Neighbours& neighbours, std::vector<VertexIndex>& region) {
  for (std::size_t i = region.size(); i-- > 0;) {
    const auto ring = neighbours.of(region[i]);
    region.insert(region.end(), ring.begin(), ring.end());
  }
  std::ranges::sort(region);
  region.erase(std::ranges::unique(region).begin(), region.end());
}

void even_out(const WeldedMesh& mesh, const Neighbours& neighbours,
              std::span<const VertexIndex> region, std::span<Vec3> moved) {
  for (const VertexIndex v : region) {
    // Near neighbours count most, which keeps a sliver's corners together.
    Vec3 sum(0);
    float total = 0;
    for (const VertexIndex other : neighbours.of(v)) {
      const float weight = 1 / (distance(mesh.positions[v], mesh.positions[other]) + 1e-6f);
      sum += weight * (moved[other] - mesh.positions[other]);
      total += weight;
    }
    moved[v] = mix(moved[v], mesh.positions[v] + sum / total, 0.6f);
  }
}

}  // namespace

std::vector<Triangle> folded_triangles(const WeldedMesh& mesh, std::span<const Vec3> moved) {
  std::vector<Triangle> folded;
  std::ranges::copy_if(mesh.triangles, std::back_inserter(folded),
                       [&](const Triangle& t) { return is_folded(mesh, moved, t, 0, 0); });
  return folded;
}

void mend_folds(const WeldedMesh& mesh, std::span<Vec3> moved) {
  const Neighbours neighbours = find_neighbours(moved.size(), mesh.triangles);
  for (int round = 0; round < most_rounds; ++round) {
    std::vector<VertexIndex> region;
    for (const Triangle& t : mesh.triangles) {
      if (!is_folded(mesh, moved, t, safe_cosine, safe_area_share)) continue;
      region.insert(region.end(), t.begin(), t.end());
    }
    if (region.empty()) return;
    const int rings = round / rounds_per_ring;
    for (int ring = 0; ring < rings; ++ring) widen(neighbours, region);
    for (int sweep = 0; sweep <= rings; ++sweep) even_out(mesh, neighbours, region, moved);
  }
}

}  // namespace ossa::morphing
