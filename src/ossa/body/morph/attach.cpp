#include "ossa/body/morph/attach.h"

#include "ossa/base/parallel.h"
#include "ossa/body/morph/shells.h"
#include "ossa/body/morph/smoothing.h"
#include "ossa/geometry/topology.h"

namespace ossa::morphing {
namespace {

/// About the height of a lip.
constexpr float blur_m = 0.008f;
/// How much further than the nearest point a better one is looked for.
constexpr float slack_m = 0.006f;
// What each kind of difference counts for, as a distance.
constexpr float retreat_weight = 1.5f;
constexpr float opposite_normal_m = 0.005f;
constexpr float other_part_m = 0.02f;

/// What tells apart the vertices that lie in one place.
struct Marks {
  std::vector<Vec3> normals;
  std::vector<Vec3> retreats;  ///< How a blur moves each.
  std::vector<bool> loose;     ///< Whether it is of a small part.
};

Marks marks_of(const WeldedMesh& mesh) {
  const RankedShells ranked = rank_shells(mesh);
  SurfaceGraph graph = surface_graph(mesh, 0);
  std::erase_if(graph.edges, [&](const SurfaceGraph::Edge& edge) {
    return ranked.of_vertex[edge.a] != ranked.of_vertex[edge.b];
  });
  Marks marks{vertex_normals(mesh.positions, mesh.triangles),
              blurred(graph, mesh.positions, blur_m)};
  for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
    marks.retreats[v] -= mesh.positions[v];
    marks.loose.push_back(ranked.of_vertex[v] > 0 &&
                          is_small_part(ranked.shells[ranked.of_vertex[v]]));
  }
  return marks;
}

}  // namespace

std::vector<std::optional<NearestPoint>> attach_vertices(const WeldedMesh& mesh,
                                                         const WeldedMesh& source, float reach_m) {
  const Marks own = marks_of(mesh);
  const Marks other = marks_of(source);
  const NearestSurface surface(source.positions, source.triangles);
  const auto cost = [&](std::size_t v, const NearestPoint& point) {
    const Triangle& t = source.triangles[point.triangle];
    const Vec3 retreat = interpolate(other.retreats, t, point.weights);
    const Vec3 normal = unit(interpolate(other.normals, t, point.weights));
    return square(point.distance) + square(retreat_weight * distance(retreat, own.retreats[v])) +
           square(opposite_normal_m * distance(normal, own.normals[v]) / 2) +
           (own.loose[v] == other.loose[t[0]] ? 0 : square(other_part_m));
  };
  std::vector<std::optional<NearestPoint>> points(mesh.positions.size());
  parallel_blocks(points.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) {
      points[v] = surface.to(mesh.positions[v], reach_m);
      if (!points[v]) continue;
      std::pair best(cost(v, *points[v]), points[v]->triangle);
      // Nothing further than the nearest point's cost can cost less. Refusing each visits them all.
      const float within = std::min(std::sqrt(best.first), points[v]->distance + slack_m);
      surface.to(mesh.positions[v], within, [&](const NearestPoint& point) {
        if (const std::pair rank(cost(v, point), point.triangle); rank < best) {
          best = rank;
          points[v] = point;
        }
        return false;
      });
    }
  });
  return points;
}

}  // namespace ossa::morphing
