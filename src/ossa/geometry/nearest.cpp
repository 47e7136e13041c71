#include "ossa/geometry/nearest.h"

#include <embree4/rtcore.h>

#include "ossa/base/parallel.h"
#include "ossa/geometry/embree_scene.h"

namespace ossa {
namespace {

using Corners = std::array<Vec3, 3>;

/// The weights of the triangle's point that is nearest to `p`. The triangle may have no area.
Vec3 nearest_weights(const Corners& c, Vec3 p) {
  const Vec3 normal = cross(c[1] - c[0], c[2] - c[0]);
  const Vec3 areas(dot(cross(c[2] - c[1], p - c[1]), normal),
                   dot(cross(c[0] - c[2], p - c[2]), normal),
                   dot(cross(c[1] - c[0], p - c[0]), normal));
  if (areas.x > 0 && areas.y > 0 && areas.z > 0) return areas / (areas.x + areas.y + areas.z);

  Vec3 weights(1, 0, 0);
  float least = infinity;
  for (int opposite = 0; opposite < 3; ++opposite) {
    if (areas[opposite] > 0) continue;
    const int from = (opposite + 1) % 3;
    const int to = (opposite + 2) % 3;
    const Vec3 edge = c[to] - c[from];
    const float t =
        std::clamp(dot(p - c[from], edge) / std::max(dot(edge, edge), 1e-30f), 0.f, 1.f);
    const Vec3 off = c[from] + t * edge - p;
    if (dot(off, off) >= least) continue;
    least = dot(off, off);
    weights[opposite] = 0;
    weights[from] = 1 - t;
    weights[to] = t;
  }
  return weights;
}

struct Search {
  std::span<const Corners> corners;
  const NearestSurface::Filter& counts;
  Vec3 point;
  float within;
  std::optional<NearestPoint> best;
};

/// Embree's callback for each triangle in reach. Returns whether the reach has shrunk.
bool consider_triangle(RTCPointQueryFunctionArguments* arguments) {
  Search& search = *static_cast<Search*>(arguments->userPtr);
  const Corners& c = search.corners[arguments->primID];
  const Vec3 weights = nearest_weights(c, search.point);
  const Vec3 position = weights.x * c[0] + weights.y * c[1] + weights.z * c[2];
  const NearestPoint found{arguments->primID, weights, position, distance(position, search.point)};
  const auto rank = [](const NearestPoint& it) { return std::pair(it.distance, it.triangle); };
  if (!(found.distance <= search.within) || (search.best && rank(*search.best) < rank(found))) {
    return false;
  }
  if (search.counts && !search.counts(found)) return false;
  search.best = found;
  // A little further than the best, so that rounding cannot hide a tie.
  arguments->query->radius = 1.0001f * found.distance + 1e-6f * length(position);
  return true;
}

std::vector<Triangle> points_as_triangles(std::size_t count) {
  std::vector<Triangle> triangles(count);
  for (VertexIndex v = 0; v < count; ++v) triangles[v] = {v, v, v};
  return triangles;
}

}  // namespace

NearestSurface::NearestSurface(std::span<const Vec3> positions, std::span<const Triangle> triangles)
    : scene_(embree_scene(positions, triangles)) {
  corners_.reserve(triangles.size());
  for (const auto [a, b, c] : triangles) {
    corners_.push_back({positions[a], positions[b], positions[c]});
  }
}

NearestSurface::NearestSurface(std::span<const Vec3> points)
    : NearestSurface(points, points_as_triangles(points.size())) {}

std::optional<NearestPoint> NearestSurface::to(Vec3 point, float within,
                                               const Filter& counts) const {
  if (!scene_ || !is_finite(point)) return std::nullopt;
  Search search{corners_, counts, point, within};
  RTCPointQuery query{.x = point.x, .y = point.y, .z = point.z, .time = 0, .radius = within};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  rtcPointQuery(scene_.get(), &query, &context, consider_triangle, &search);
  return search.best;
}

std::vector<int> mirror_points(std::span<const Vec3> points, Vec3 on_mirror, Vec3 unit_normal,
                               float tolerance) {
  const NearestSurface nearest(points);
  std::vector<int> twins(points.size(), none);
  parallel_blocks(points.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) {
      const Vec3 image = points[v] - 2 * dot(points[v] - on_mirror, unit_normal) * unit_normal;
      if (const auto found = nearest.to(image, tolerance)) twins[v] = found->triangle;
    }
  });
  return twins;
}

}  // namespace ossa
