// Paths start at the point that each pixel sees, and ask the suns at every bounce. What they gather
// after the first is smooth and is blurred along each surface; direct shadows stay as they are.

#include "ossa/base/parallel.h"
#include "ossa/corpus/random.h"
#include "ossa/corpus/shoot/light.h"

namespace ossa::corpus {
namespace {

constexpr int most_bounces = 4;
constexpr int blur_reach = 2;

Vec2 any_sample(Random& random) { return {random.unit(), random.unit()}; }

struct PathTracer {
  const Set& set;
  const Lighting& lighting;

  Vec3 sunlight(Vec3 from, Vec3 normal, Vec2 sample) const {
    Vec3 light(0);
    for (const LightRow& sun : lighting.suns) {
      const float cosine = dot(normal, sun.direction);
      if (cosine > 0 && !set.blocked({from, toward_sun(sun, sample)})) light += cosine * sun.color;
    }
    return light;
  }

  /// One estimate of all the light that does not come straight from a sun.
  Vec3 gathered(Vec3 from, Vec3 normal, Vec2 sample, Random& random) const {
    Vec3 light(0);
    Vec3 carried(1);
    for (int bounce = 0; bounce < most_bounces; ++bounce) {
      const Ray ray{from, axes_round(normal) * cosine_direction(sample)};
      const Sight sight = set.look(ray, Paint::albedo);
      if (sight.thing == Sight::air) return light + carried * lighting.sky;
      normal = sight.normal;
      from = ray.at(sight.t) + ray_lift_m * normal;
      carried *= sight.albedo;
      light += carried * sunlight(from, normal, any_sample(random));
      sample = any_sample(random);
    }
    return light;
  }
};

Vec3 blurred(const Raster<Vec3>& light, const Raster<Sight>& sights, int x, int y) {
  const auto [width, height] = light.size;
  const Sight& own = sights.at(x, y);
  Vec4 sum(0);
  for (int v = std::max(y - blur_reach, 0); v <= std::min(y + blur_reach, height - 1); ++v) {
    for (int u = std::max(x - blur_reach, 0); u <= std::min(x + blur_reach, width - 1); ++u) {
      const Sight& other = sights.at(u, v);
      if (!is_continuous(own, other)) continue;
      sum += ease(0.8f, 1, dot(own.normal, other.normal)) * Vec4(light.at(u, v), 1);
    }
  }
  return sum.w > 0 ? Vec3(sum) / sum.w : light.at(x, y);
}

}  // namespace

Raster<Vec3> traced_light(const Set& set, const Lighting& lighting, const Exposure& exposure,
                          int samples) {
  const PathTracer tracer{set, lighting};
  const PixelSize size = exposure.sights.size;
  const std::uint64_t seed = Random(set.seed, "paths", exposure.image).bits();
  const float each = 1.0f / samples;
  Raster<Vec3> light(size);
  Raster<Vec3> gathered(size);
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const Sight& sight = exposure.sights.at(x, y);
      if (sight.thing == Sight::air) continue;
      Random random(seed, "", std::int64_t{y} * size.width + x);
      const Vec3 from = exposure.point_at(x, y) + ray_lift_m * sight.normal;
      const Vec2 shift = any_sample(random);
      for (int i = 0; i < samples; ++i) {
        // A Fibonacci lattice, which each pixel shifts its own way.
        const Vec2 sample = fract(shift + Vec2(i * each, i * std::numbers::phi_v<float>));
        // The floor is flat, so a shadow's edge can be sought all over the pixel.
        const Ray within = exposure.lens.ray(Vec2(x, y) + any_sample(random));
        const float t = sight.thing == Sight::floor ? set.look_past_things(within).t : infinity;
        const Vec3 lit = t < infinity ? within.at(t) + ray_lift_m * axis_y : from;
        light.at(x, y) += each * tracer.sunlight(lit, sight.normal, sample);
        gathered.at(x, y) += each * tracer.gathered(from, sight.normal, sample, random);
      }
    }
  });
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) light.at(x, y) += blurred(gathered, exposure.sights, x, y);
  });
  return light;
}

}  // namespace ossa::corpus
