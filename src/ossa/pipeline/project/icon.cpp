#include "ossa/pipeline/project/icon.h"

#include "ossa/base/parallel.h"
#include "ossa/media/resize.h"
#include "ossa/render/actor.h"
#include "ossa/render/frame.h"
#include "ossa/render/studio.h"

namespace ossa::projects {
namespace {

constexpr int samples_across = 3;
constexpr float filled_share = 0.92f;
constexpr float turn_rad = radians(25);
/// A pair is far apart if each of the two is narrower than this share of both.
constexpr float pair_share = 0.25f;

Bounds bounds_of(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  return bounds;
}

/// The figure, or only its left half if that is one of a pair.
Figure one_of_pair(Figure figure) {
  const Bounds bounds = bounds_of(figure.positions);
  const float middle = bounds.centre().x;
  const auto is_outer = [&](Vec3 it) {
    return std::abs(it.x - middle) > (0.5f - pair_share) * bounds.size().x;
  };
  const auto is_left = [&](VertexIndex v) { return figure.positions[v].x > middle; };
  const auto joins = [&](const Triangle& it) {
    return std::ranges::count_if(it, is_left) % 3 != 0;
  };
  if (!std::ranges::all_of(figure.positions, is_outer) ||
      std::ranges::any_of(figure.triangles, joins)) {
    return figure;
  }
  // Parts count vertices and triangles, so the other half is not removed, but shrunk to a point.
  const Vec3 kept = std::ranges::max(figure.positions, {}, [](Vec3 it) { return it.x; });
  std::ranges::replace_if(figure.positions, [&](Vec3 it) { return it.x < middle; }, kept);
  return figure;
}

/// A little to one side of whichever face of the item is broadest.
Camera camera_for(std::span<const Vec3> points, int size) {
  const Bounds bounds = bounds_of(points);
  const Vec3 extent = bounds.size();
  const Vec3 front = extent.z > 1.5f * extent.x ? axis_x : axis_z;
  const bool lies_flat = extent.y < 0.5f * std::min(extent.x, extent.z);
  Camera camera{
      .axes = camera_axes(turn_about(axis_y, turn_rad) * front, radians(lies_flat ? 55 : 12)),
      .size = {size, size}};
  Bounds seen;
  for (const Vec3 point : points) seen.add(point * camera.axes);
  const Vec3 centre = camera.axes * seen.centre();
  float back = 0;
  for (const Vec3 point : points) back = std::max(back, distance_to_see(camera, point - centre));
  camera.position = centre + camera.axes[2] * (back / filled_share);
  return camera;
}

}  // namespace

Bitmap draw_icon(const Scene& item, int size, Warnings& warnings) {
  const Actor actor = make_actor(item, {}, warnings);
  const TracedFigure traced(one_of_pair(pose_actor(actor, CompiledClip(item, Clip()), 0).body));
  const Figure& figure = traced.figure;
  const Camera camera = camera_for(figure.positions, size * samples_across);
  const Studio studio = make_studio(camera, bounds_of(figure.positions).centre(), actor.size_m);
  const float spread = 2 * camera.half_view / camera.size.height;
  const HitFilter is_solid = [&](const RayHit& hit) {
    return coverage_at(figure, hit, hit.t * spread) > 0.25f;
  };

  Bitmap samples(camera.size);
  parallel_for(camera.size.height, [&](std::size_t y) {
    for (int x = 0; x < camera.size.width; ++x) {
      const Ray ray = camera_ray(camera, Vec2(x, y) + 0.5f);
      const std::optional<RayHit> hit = traced.rays.nearest(ray, is_solid);
      if (!hit) continue;
      const SurfacePoint point = surface_at(figure, ray, *hit, hit->t * spread);
      const Light light = light_on_surface(studio, point, -ray.direction);
      samples.at(x, static_cast<int>(y)) = to_srgb(Vec4(light.fixed + light.sun + light.sky, 1));
    }
  });
  return resize(samples, {size, size}, PixelUse::cutout);
}

}  // namespace ossa::projects
