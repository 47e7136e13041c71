#pragma once

#include "ossa/corpus/shoot/set.h"

namespace ossa::corpus {

/// A camera, arranged for making rays.
struct Pinhole {
  explicit Pinhole(const CameraRow& camera);

  /// Through a point of the picture. Its `t` is the depth along the camera's Z.
  Ray ray(Vec2 pixel) const { return {position, corner + pixel.x * right + pixel.y * down}; }
  Ray ray(int x, int y) const { return ray(Vec2(x, y) + 0.5f); }

  Vec3 position;
  Mat3 axes;
  // Steps of one pixel, and the picture's top left, at a depth of 1.
  Vec3 right;
  Vec3 down;
  Vec3 corner;
};

/// What the centre of each pixel sees. Labels, maps and colours are all made from it.
struct Exposure {
  Id image = 0;
  Pinhole lens;
  Raster<Sight> sights;

  Vec3 point_at(int x, int y) const { return lens.ray(x, y).at(sights.at(x, y).t); }
};

Exposure expose(const Set& set, const CameraRow& camera, Paint paint);

/// 1 for the scene's first person, 2 for its second; 0 for anything else.
Raster<std::uint8_t> persons_in(const Set& set, const Exposure& exposure);

/// Whether two nearby pixels see one surface, with no step between them.
inline bool is_continuous(const Sight& a, const Sight& b) {
  constexpr float least_step = 0.012f;  // Of the depth.
  return a.thing == b.thing && (a.thing < 0 || std::abs(a.t - b.t) < least_step * a.t);
}

}  // namespace ossa::corpus
