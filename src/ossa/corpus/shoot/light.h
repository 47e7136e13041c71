#pragma once

#include "ossa/corpus/shoot/exposure.h"

// Surfaces are matt, so the light at a point is one colour: what a white surface would show there.
namespace ossa::corpus {

/// How far from a surface its rays start, so that coarse, smooth faces do not shade themselves.
inline constexpr float ray_lift_m = 0.003f;

/// A scene's lights, with nothing in their way.
struct Lighting {
  explicit Lighting(const Set& set);

  /// From the sky above and the lit floor below.
  Vec3 ambient(Vec3 normal) const { return mix(ground, sky, (1 + normal.y) / 2); }
  Vec3 unshadowed(Vec3 normal) const;

  std::vector<LightRow> suns;  ///< With unit directions.
  Vec3 sky{0};
  Vec3 ground{0};
};

/// From a point of the unit square, a direction toward a sun's disc.
Vec3 toward_sun(const LightRow& sun, Vec2 sample);
/// From a point of the unit square, a direction about +Z with a density that is its cosine.
Vec3 cosine_direction(Vec2 sample);
/// Axes whose Z is the unit vector.
Mat3 axes_round(Vec3 normal);

/// At each pixel: the suns with soft shadows, and the sky as nearby things dim it.
Raster<Vec3> direct_light(const Set& set, const Lighting& lighting, const Exposure& exposure);

/// At each pixel: all light, also what has bounced, from `samples` paths.
Raster<Vec3> traced_light(const Set& set, const Lighting& lighting, const Exposure& exposure,
                          int samples);

}  // namespace ossa::corpus
