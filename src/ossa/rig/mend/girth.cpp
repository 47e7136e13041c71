#include "ossa/rig/mend/girth.h"

#include "ossa/model/pose.h"

namespace ossa::mending {
namespace {

/// Evens out the steps between rings. Smoothing takes some of each push away, so it is repeated.
constexpr int smoothing_passes = 2;
constexpr int rounds = 2;
constexpr float least_squeeze = 0.005f;
/// A ring that has all but closed has no centre to push from.
constexpr float most_squeeze = 0.25f;

}  // namespace

GirthKeeper::GirthKeeper(const Scene& scene, const Humanoid& body, std::span<const Vec3> at_ease)
    : rings_(find_limb_rings(scene, body, resting_skin(scene, &body))),
      mesh_(weld_scene(scene, world_matrices(scene, bind_pose(scene).local))),
      neighbours_(find_neighbours(mesh_.positions.size(), mesh_.triangles)) {
  for (LimbRing& ring : rings_) ring.rest_girth = ring_girth(ring, at_ease);
}

void GirthKeeper::restore(std::span<Vec3> points) const {
  for (int round = 0; round < rounds; ++round) {
    std::vector<Vec3> pushes(mesh_.positions.size());
    for (const LimbRing& ring : rings_) {
      const float squeeze = std::min(ring_squeeze(ring, points), most_squeeze);
      if (!(squeeze > least_squeeze)) continue;
      const Vec3 centre = ring_centre(ring, points);
      for (const VertexIndex v : ring.vertices) {
        const Vec3 push = squeeze * (points[v] - centre);
        Vec3& largest = pushes[mesh_.welded[v]];
        if (length(push) > length(largest)) largest = push;
      }
    }
    for (int pass = 0; pass < smoothing_passes; ++pass) {
      const std::vector<Vec3> rough = pushes;
      for (std::size_t v = 0; v < rough.size(); ++v) {
        const std::span<const VertexIndex> around = neighbours_.of(v);
        for (const VertexIndex next : around) {
          pushes[v] += (rough[next] - rough[v]) / (2.0f * around.size());
        }
      }
    }
    for (std::size_t v = 0; v < points.size(); ++v) points[v] += pushes[mesh_.welded[v]];
  }
}

}  // namespace ossa::mending
