#include "ossa/corpus/planning/staging.h"

#include "ossa/corpus/people/gauge.h"
#include "ossa/corpus/people/wardrobe.h"

namespace ossa::corpus {
namespace {

constexpr float lowest_camera_m = 0.25f;
/// From anyone, and from any thing.
constexpr float nearest_camera_m = 0.6f;

Vec3 direction_of(float azimuth_rad, float elevation_rad) {
  return {std::cos(elevation_rad) * std::sin(azimuth_rad), std::sin(elevation_rad),
          std::cos(elevation_rad) * std::cos(azimuth_rad)};
}

Vec3 draw_level_direction(Random& random) { return direction_of(random.between(-pi, pi), 0); }

/// From bluish at -1 to orange at 1.
Vec3 white_of(float warmth) { return Vec3(1) + warmth * Vec3(0.16f, 0, -0.22f); }

/// The camera's distance from the middle of the bounds at which every corner is within `slopes`.
float distance_to_fit(const Bounds& shown, Quat rotation, Vec2 slopes) {
  float distance_m = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 signs = Vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5f;
    const Vec3 seen = conjugate(rotation) * (signs * shown.size());
    const Vec2 needed = abs(Vec2(seen)) / slopes;
    distance_m = std::max(distance_m, std::max({needed.x, needed.y, nearest_camera_m}) - seen.z);
  }
  return distance_m;
}

LightRow draw_sun(float strength, Random& random) {
  const float azimuth_rad = random.between(-pi, pi);
  return {.direction = direction_of(azimuth_rad, radians(random.between(18, 70))),
          .color = strength * white_of(random.between(-0.4f, 1)),
          .radius_rad = radians(random.scale_between(0.3f, 6))};
}

OccluderRow draw_thing(Random& random) {
  const bool is_pole = random.chance(0.2f);
  const float half_width_m = is_pole ? random.between(0.03f, 0.07f) : random.between(0.12f, 0.35f);
  return {.solid = static_cast<Solid>(random.below(solid_names.size() - is_pole)),
          .half_size = {half_width_m,
                        is_pole ? random.between(0.8f, 1.3f) : random.between(0.15f, 0.5f),
                        half_width_m * random.between(0.6f, 1)},
          .heading_rad = random.between(-pi, pi),
          .color = everyday_color(random)};
}

}  // namespace

void spread_out(std::span<PersonRow> people, std::span<Bounds> bounds, Random& random) {
  constexpr float gap_m = 0.05f;
  for (std::size_t p = 1; p < people.size(); ++p) {
    const Bounds own = bounds[p];
    const auto is_near = [&](const Bounds& other) {
      return footprint_overlap_m(bounds[p], other) > -gap_m;
    };
    Vec3 shift;
    for (float reach_m = random.between(0.6f, 1.6f);
         std::ranges::any_of(bounds.first(p), is_near) || shift == Vec3(0); reach_m += 0.1f) {
      shift = reach_m * draw_level_direction(random);
      bounds[p] = {own.min + shift, own.max + shift};
    }
    people[p].position += shift;
  }
}

SceneRow draw_surroundings(Random& random) {
  const auto dull = [&] { return mix(everyday_color(random), Vec3(0.22f), 0.5f); };
  SceneRow scene{.floor = {static_cast<Pattern>(random.below(pattern_names.size())), dull(), dull(),
                           random.scale_between(0.3f, 1.6f)}};
  const bool is_outdoors = random.chance(0.5f);
  const float brightness = random.between(0.45f, 1);
  scene.zenith_color = is_outdoors ? brightness * Vec3(0.2f, 0.38f, 0.8f) : dull();
  scene.horizon_color =
      mix(scene.zenith_color, Vec3(0.8f * brightness), random.between(0.2f, 0.9f));
  return scene;
}

CameraRow draw_camera(const Bounds& shown, PixelSize size, Random& random) {
  const Vec2 half_px = Vec2(size.width, size.height) / 2.0f;
  const float lens_rad = radians(random.scale_between(25, 75));
  const Vec2 focal_px(std::max(half_px.x, half_px.y) / std::tan(lens_rad / 2));
  const Vec2 slopes = half_px / focal_px;
  const float fill = random.between(0.62f, 0.96f);
  const Vec2 aside = (0.97f - fill) * slopes * Vec2{random.between(-1, 1), random.between(-1, 1)};
  const float azimuth_rad = random.between(-pi, pi);
  const float roll_rad = radians(3 * random.normal());

  for (float elevation_deg = std::clamp(9 + 14 * random.normal(), -20.0f, 55.0f);;
       elevation_deg += 4) {
    const Vec3 ahead = -direction_of(azimuth_rad, radians(elevation_deg));
    const Quat rotation =
        turn_between(axis_z, axis_y, ahead, -axis_y) * turn_about(axis_z, roll_rad);
    const float distance_m = distance_to_fit(shown, rotation, fill * slopes);
    // Moving along the frustum's spare slope keeps even the nearest corner in frame.
    const float nearest_m = std::max(distance_m - length(shown.size()) / 2, 0.0f);
    const Vec3 position = shown.centre() - rotation * Vec3(nearest_m * aside, distance_m);
    if (position.y < lowest_camera_m) continue;
    return {0, 0, size.width, size.height, focal_px, half_px, position, rotation};
  }
}

std::vector<LightRow> draw_lights(Random& random) {
  const float sky = random.between(0.3f, 0.65f);
  std::vector<LightRow> lights{
      {.kind = LightKind::sky, .color = sky * white_of(random.between(-0.8f, 0.3f))}};
  const float sun = random.between(0.9f, 1.35f) - sky;
  lights.push_back(draw_sun(sun, random));
  if (random.chance(0.35f)) lights.push_back(draw_sun(sun * random.between(0.2f, 0.5f), random));
  return lights;
}

bool hides(const OccluderRow& occluder, const Bounds& subject, const CameraRow& camera,
           float margin_m) {
  const float radius_m = length(horizontal(occluder.half_size)) + margin_m;
  const Vec3 sight = subject.centre() + subject.size().y / 4 * axis_y - camera.position;
  const float level_m = length(horizontal(sight));
  const Vec3 way = unit(horizontal(sight), axis_x);
  const Vec3 to_axis = horizontal(occluder.position - camera.position);
  const float miss_m = length(reject(to_axis, way));
  if (miss_m >= radius_m) return false;
  const float half_chord_m = std::sqrt(square(radius_m) - square(miss_m));
  const float enters_m = std::max(dot(to_axis, way) - half_chord_m, 0.0f);
  const float leaves_m = std::min(dot(to_axis, way) + half_chord_m, level_m);
  const float lowest_m =
      camera.position.y + sight.y * (sight.y < 0 ? leaves_m : enters_m) / level_m;
  return enters_m < leaves_m && lowest_m < occluder.position.y + occluder.half_size.y + margin_m;
}

std::vector<OccluderRow> draw_occluders(const Bounds& everyone, const Bounds& subject,
                                        std::span<const CameraRow> cameras, Random& random) {
  constexpr int most_tries = 6;
  const std::size_t wanted = 1 + random.below(3);
  std::vector<OccluderRow> things;
  for (int tries = 0; tries < most_tries && things.size() < wanted; ++tries) {
    OccluderRow thing = draw_thing(random);
    const float radius_m = length(horizontal(thing.half_size));
    const float away_m =
        length(horizontal(everyone.size())) / 2 + radius_m + random.between(0.05f, 0.9f);
    thing.position = horizontal(everyone.centre()) + away_m * draw_level_direction(random) +
                     thing.half_size.y * axis_y;
    const auto spoils = [&](const CameraRow& camera) {
      return hides(thing, subject, camera, 0.1f) ||
             length(horizontal(thing.position - camera.position)) < radius_m + nearest_camera_m;
    };
    if (std::ranges::none_of(cameras, spoils)) things.push_back(thing);
  }
  return things;
}

}  // namespace ossa::corpus
