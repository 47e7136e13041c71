#include "ossa/corpus/shoot/exposure.h"

namespace ossa::corpus {
namespace {

/// Marks each pixel whose centre is in the box round a triangle. The rest need no ray.
void mark_cover(const Figure& figure, const CameraRow& camera, Raster<std::uint8_t>& marks) {
  constexpr float nearest_m = 0.01f;
  constexpr float slack_px = 0.02f;
  const Vec2 size(camera.width, camera.height);
  std::vector<Vec3> seen(figure.positions.size());
  std::ranges::transform(figure.positions, seen.begin(), [&](Vec3 point) {
    const Vec3 ahead = camera.to_camera(point);
    return Vec3(ahead.z > nearest_m ? camera.to_pixel(ahead) : Vec2(0), ahead.z);
  });
  for (const Triangle& triangle : figure.triangles) {
    Bounds box;
    for (const VertexIndex corner : triangle) box.add(seen[corner]);
    if (box.max.z <= 0 || !is_finite(box.size())) continue;
    // A triangle that passes beside the camera may show anywhere.
    if (box.min.z <= nearest_m) box = {Vec3(0), Vec3(size, 0)};
    const glm::ivec2 first(clamp(Vec2(box.min) + (0.5f - slack_px), Vec2(0), size));
    const glm::ivec2 end(clamp(Vec2(box.max) + (0.5f + slack_px), Vec2(0), size));
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) marks.at(x, y) = 1;
    }
  }
}

}  // namespace

Pinhole::Pinhole(const CameraRow& camera)
    : position(camera.position),
      axes(mat3_cast(normalize(camera.rotation))),
      right(axes[0] / camera.focal_px.x),
      down(axes[1] / camera.focal_px.y),
      corner(axes[2] - camera.centre_px.x * right - camera.centre_px.y * down) {}

Exposure expose(const Set& set, const CameraRow& camera, Paint paint) {
  const PixelSize size{camera.width, camera.height};
  Raster<std::uint8_t> covered(size);
  for (const Thing& thing : set.things) mark_cover(thing.figure, camera, covered);

  Exposure exposure{camera.id, Pinhole(camera)};
  exposure.sights.size = size;
  exposure.sights.values.reserve(size.area());
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Ray ray = exposure.lens.ray(x, y);
      exposure.sights.values.push_back(covered.at(x, y) != 0 ? set.look(ray, paint)
                                                             : set.look_past_things(ray));
    }
  }
  return exposure;
}

Raster<std::uint8_t> persons_in(const Set& set, const Exposure& exposure) {
  Raster<std::uint8_t> persons(exposure.sights.size);
  std::ranges::transform(exposure.sights.values, persons.values.begin(), [&](const Sight& sight) {
    return set.is_person(sight) ? sight.thing + 1 : 0;
  });
  return persons;
}

}  // namespace ossa::corpus
