// Each pixel casts one ray to each sun and one into the sky. The directions repeat in a small tile,
// and a box filter of the same size gathers them again, as in render/frame.cpp. A second,
// smaller filter rounds off what is left of the tile.

#include "ossa/corpus/shoot/light.h"

namespace ossa::corpus {
namespace {

constexpr int tile_reach = 2;
constexpr int tile_side = 2 * tile_reach + 1;
constexpr int tile_area = tile_side * tile_side;

constexpr float sky_reach_m = 0.6f;  ///< Only what is this near dims the sky.
constexpr float sky_kept = 0.35f;    ///< Stands for the light that a blocker passes on.

/// A smaller sun than this is a point, whose shadow only the second filter softens.
constexpr float point_sun_rad = 0.015f;
constexpr int polish_reach = 1;

/// Counts of rays, a byte each, so that one addition sums them all: the pixels that were counted,
/// then those that found the sky blocked, then those that found each sun blocked.
using Tally = std::uint64_t;
static_assert(tile_area * square(2 * polish_reach + 1) <= 0xff);
constexpr int pixel_lane = 0;
constexpr int sky_lane = 1;
constexpr int first_sun_lane = 2;
/// Weaker suns than these cast no shadows.
constexpr std::size_t most_shadows = sizeof(Tally) - first_sun_lane;

constexpr Tally one_in(std::size_t lane) { return Tally{1} << 8 * lane; }
constexpr float count_in(Tally tally, std::size_t lane) { return int(tally >> 8 * lane & 0xff); }

/// A Fibonacci lattice, in an order that keeps neighbours in the tile apart.
Vec2 tile_sample(int place) {
  constexpr int stride = 7;
  const int i = place * stride % tile_area;
  return {(i + 0.5f) / tile_area, glm::fract(i * std::numbers::phi_v<float>)};
}

/// Rays toward one light, for each place of the tile.
struct Fan {
  std::array<Vec3, tile_area> directions;
  std::vector<Bounds>
      on_floor;  ///< Where each thing may darken the floor, which elsewhere needs no rays.

  bool may_darken(Vec3 point) const {
    return std::ranges::any_of(on_floor, [&](const Bounds& it) {
      return point.x >= it.min.x && point.x <= it.max.x && point.z >= it.min.z &&
             point.z <= it.max.z;
    });
  }
};

Fan sun_fan(const Set& set, const LightRow& sun) {
  Fan fan;
  for (int i = 0; i < tile_area; ++i) {
    fan.directions[i] =
        sun.radius_rad < point_sun_rad ? sun.direction : toward_sun(sun, tile_sample(i));
  }
  for (const Thing& thing : set.things) {
    Bounds shadow = thing.bounds;
    for (const Vec3 direction : fan.directions) {
      const Vec3 cast = -direction * thing.bounds.max.y / std::max(direction.y, 1e-3f);
      shadow.add(thing.bounds.min + cast);
      shadow.add(thing.bounds.max + cast);
    }
    fan.on_floor.push_back(shadow);
  }
  return fan;
}

/// About +Z. The rays' lengths differ, so that a thing's effect fades with its distance.
Fan sky_fan(const Set& set) {
  constexpr int stride = 11;
  Fan fan;
  for (int i = 0; i < tile_area; ++i) {
    const float reach = sky_reach_m * (i * stride % tile_area + 1) / tile_area;
    fan.directions[i] = reach * cosine_direction(tile_sample(i));
  }
  for (const Thing& thing : set.things) {
    fan.on_floor.push_back({thing.bounds.min - sky_reach_m, thing.bounds.max + sky_reach_m});
  }
  return fan;
}

Raster<Tally> cast_rays(const Set& set, const Lighting& lighting, const Exposure& exposure) {
  const Fan sky = sky_fan(set);
  std::vector<Fan> suns;
  for (const LightRow& sun : lighting.suns) {
    if (suns.size() < most_shadows) suns.push_back(sun_fan(set, sun));
  }
  Raster<Tally> tallies(exposure.sights.size, one_in(pixel_lane));
  for (int y = 0; y < tallies.size.height; ++y) {
    for (int x = 0; x < tallies.size.width; ++x) {
      const Sight& sight = exposure.sights.at(x, y);
      if (sight.thing == Sight::air) continue;
      const int place = y % tile_side * tile_side + x % tile_side;
      const Vec3 from = exposure.point_at(x, y) + ray_lift_m * sight.normal;
      const auto needs = [&](const Fan& fan) { return sight.thing >= 0 || fan.may_darken(from); };
      Tally& tally = tallies.at(x, y);
      if (needs(sky) &&
          set.blocked({from, axes_round(sight.normal) * sky.directions[place], 0, 1})) {
        tally += one_in(sky_lane);
      }
      for (std::size_t s = 0; s < suns.size(); ++s) {
        if (needs(suns[s]) && dot(sight.normal, lighting.suns[s].direction) > 0 &&
            set.blocked({from, suns[s].directions[place]})) {
          tally += one_in(first_sun_lane + s);
        }
      }
    }
  }
  return tallies;
}

/// Sums each pixel's neighbours on its own surface, along one axis.
template <int reach>
Raster<Tally> sum_along(glm::ivec2 axis, const Raster<Tally>& tallies,
                        const Raster<Sight>& sights) {
  const auto [width, height] = tallies.size;
  const std::ptrdiff_t stride = axis.x + axis.y * width;
  const int length = axis.x * width + axis.y * height;
  Raster<Tally> sums = tallies;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int along = axis.x * x + axis.y * y;
      const Sight* sight = &sights.at(x, y);
      const Tally* tally = &tallies.at(x, y);
      if (sight->thing == Sight::air) continue;
      Tally sum = *tally;
      for (int i = 1; i <= reach; ++i) {
        if (along >= i && is_continuous(*sight, sight[-i * stride])) sum += tally[-i * stride];
        if (along + i < length && is_continuous(*sight, sight[i * stride]))
          sum += tally[i * stride];
      }
      sums.at(x, y) = sum;
    }
  }
  return sums;
}

template <int reach>
Raster<Tally> sum_round(const Raster<Tally>& tallies, const Raster<Sight>& sights) {
  return sum_along<reach>({0, 1}, sum_along<reach>({1, 0}, tallies, sights), sights);
}

Raster<Tally> gather(const Raster<Tally>& cast, const Raster<Sight>& sights,
                     std::span<const LightRow> suns) {
  Tally point_lanes = 0;
  for (std::size_t s = 0; s < std::min(suns.size(), most_shadows); ++s) {
    if (suns[s].radius_rad < point_sun_rad) point_lanes |= 0xff * one_in(first_sun_lane + s);
  }
  Raster<Tally> sums = sum_round<tile_reach>(cast, sights);
  // For a point, a pixel's own ray speaks for its whole tile.
  for (std::size_t p = 0; Tally& sum : sums.values) {
    sum = (sum & ~point_lanes) | (cast.values[p++] & point_lanes) * (sum & 0xff);
  }
  return sum_round<polish_reach>(sums, sights);
}

Vec3 light_from(const Lighting& lighting, Vec3 normal, Tally tally) {
  const float each = 1 / count_in(tally, pixel_lane);
  Vec3 light = lighting.ambient(normal) * (1 - (1 - sky_kept) * each * count_in(tally, sky_lane));
  for (std::size_t s = 0; const LightRow& sun : lighting.suns) {
    const float open = s < most_shadows ? 1 - each * count_in(tally, first_sun_lane + s++) : 1;
    light += open * std::max(dot(normal, sun.direction), 0.0f) * sun.color;
  }
  return light;
}

}  // namespace

Raster<Vec3> direct_light(const Set& set, const Lighting& lighting, const Exposure& exposure) {
  const Raster<Tally> tallies =
      gather(cast_rays(set, lighting, exposure), exposure.sights, lighting.suns);

  Raster<Vec3> light(tallies.size, lighting.unshadowed(axis_y));
  for (std::size_t p = 0; p < light.values.size(); ++p) {
    const Sight& sight = exposure.sights.values[p];
    if (sight.thing >= 0 || tallies.values[p] >= one_in(sky_lane)) {
      light.values[p] = light_from(lighting, sight.normal, tallies.values[p]);
    }
  }
  return light;
}

}  // namespace ossa::corpus
