#include "ossa/gear/checks/floating.h"

namespace ossa::clipping {
namespace {

constexpr int samples = 400;
/// Packs are settled clear of straps, which reach 22 mm from the skin.
constexpr float touch_m = 0.03f;
constexpr float deepest_m = 0.1f;  ///< An item that has sunk so far into the body still touches it.

Mat3 axes_of(std::span<const Vec3> points, const Triangle& corners) {
  const Vec3 along = unit(points[corners[1]] - points[corners[0]]);
  const Vec3 normal = unit(cross(along, unit(points[corners[2]] - points[corners[0]])));
  return {along, cross(normal, along), normal};
}

/// Within each triangle, points follow the R2 sequence (Roberts, 2018).
std::vector<UnderPoint> sample_evenly(const WeldedMesh& mesh) {
  std::vector<float> sums{0};
  for (const auto [a, b, c] : mesh.triangles) {
    const std::vector<Vec3>& at = mesh.positions;
    sums.push_back(sums.back() + length(cross(at[b] - at[a], at[c] - at[a])));
  }
  std::vector<UnderPoint> points;
  for (int i = 0; i < samples && std::isnormal(sums.back()); ++i) {
    const float step = static_cast<float>(i) + 0.5f;
    const auto after = std::ranges::upper_bound(sums, sums.back() * (step / samples));
    Vec2 within = fract(step * Vec2(0.7548777f, 0.5698403f));
    if (within.x + within.y > 1) within = 1.0f - within;
    points.push_back({static_cast<std::uint32_t>(after - sums.begin() - 1),
                      {1 - within.x - within.y, within.x, within.y}});
  }
  return points;
}

}  // namespace

Underside find_underside(const Outfit& outfit, int item) {
  const Layer& layer = outfit.layers[item];
  Underside underside{item};
  std::vector<NearestSurface> surfaces;
  for (int below = std::ssize(outfit.layers) - 1; below >= skin_layer; --below) {
    const Layer& it = outfit.layers[below];
    const bool bears =
        below < item ? it.wear.kind != WearKind::strap : it.wear.kind == WearKind::garment;
    if (!bears) continue;
    underside.supports.push_back(below);
    surfaces.push_back(below == skin_layer ? outfit.wearer.nearest
                                           : NearestSurface(it.mesh.positions, it.mesh.triangles));
  }
  const RayCaster itself(layer.mesh.positions, layer.mesh.triangles);
  for (UnderPoint point : sample_evenly(layer.mesh)) {
    const Triangle& corners = layer.mesh.triangles[point.triangle];
    Ray ray{.origin = blend(layer.mesh.positions, corners, point.shares), .start = own_faces_m};
    for (const NearestSurface& surface : surfaces) {
      const auto nearest = surface.to(ray.origin, ray.end);
      if (!nearest) continue;
      ray.direction = unit(nearest->position - ray.origin, axis_y);
      ray.end = nearest->distance;
    }
    if (ray.end > ray.start && itself.blocked(ray)) continue;
    point.toward = ray.direction * axes_of(layer.mesh.positions, corners);
    underside.points.push_back(point);
  }
  return underside;
}

Finding find_floating(Moment& moment, const Underside& underside) {
  if (underside.points.empty()) return {};
  const Outfit& outfit = moment.outfit;
  const Layer& layer = outfit.layers[underside.item];
  const std::span<const Vec3> points = moment.points(underside.item);
  const float size = outfit.size();
  Finding found{.depth_m = infinity};
  std::size_t clear = 0;
  for (const UnderPoint& it : underside.points) {
    const Triangle& corners = layer.mesh.triangles[it.triangle];
    Ray ray{blend(points, corners, it.shares), axes_of(points, corners) * it.toward};
    ray.end = far_m * size;
    for (const int support : underside.supports) {
      if (ray.end <= touch_m * size) break;
      const auto hit = moment.cast(support, ray);
      if (hit) ray.end = !hit->front && hit->t < deepest_m * size ? 0 : hit->t;
    }
    clear += ray.end > touch_m * size ? 1 : 0;
    if (ray.end >= found.depth_m) continue;
    found.depth_m = ray.end;
    found.position = ray.origin;
    found.joint = layer.owners[corners[0]];
  }
  found.percent = 100 * static_cast<float>(clear) / static_cast<float>(underside.points.size());
  found.region = found.joint == none ? 0 : outfit.regions[found.joint];
  found.by_region[found.region] = found.percent;
  return found;
}

}  // namespace ossa::clipping
