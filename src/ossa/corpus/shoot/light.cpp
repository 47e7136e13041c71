#include "ossa/corpus/shoot/light.h"

namespace ossa::corpus {
namespace {

Vec2 on_disc(Vec2 sample) {
  const float angle = 2 * pi * sample.y;
  return std::sqrt(sample.x) * Vec2(std::cos(angle), std::sin(angle));
}

}  // namespace

Lighting::Lighting(const Set& set) {
  for (LightRow light : set.lights) {
    light.direction = unit(light.direction, axis_y);
    if (light.kind == LightKind::sky) {
      sky += light.color;
    } else if (!set.scene.has_floor || light.direction.y > 0) {
      suns.push_back(light);
    }
  }
  ground = set.scene.has_floor ? set.floor_mean * unshadowed(axis_y) : sky;
}

Vec3 Lighting::unshadowed(Vec3 normal) const {
  Vec3 light = ambient(normal);
  for (const LightRow& sun : suns) light += std::max(dot(normal, sun.direction), 0.0f) * sun.color;
  return light;
}

Vec3 toward_sun(const LightRow& sun, Vec2 sample) {
  return axes_round(sun.direction) * Vec3(sun.radius_rad * on_disc(sample), 1);
}

Vec3 cosine_direction(Vec2 sample) { return {on_disc(sample), std::sqrt(1 - sample.x)}; }

// Duff and others, "Building an Orthonormal Basis, Revisited", 2017.
Mat3 axes_round(Vec3 normal) {
  const float sign = std::copysign(1.0f, normal.z);
  const float a = -1 / (sign + normal.z);
  const float b = normal.x * normal.y * a;
  return {Vec3(1 + sign * square(normal.x) * a, sign * b, -sign * normal.x),
          Vec3(b, sign + square(normal.y) * a, -normal.y), normal};
}

}  // namespace ossa::corpus
