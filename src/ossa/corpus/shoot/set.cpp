#include "ossa/corpus/shoot/set.h"

#include "ossa/base/error.h"
#include "ossa/corpus/shoot/solids.h"

namespace ossa::corpus {
namespace {

constexpr Vec3 clay{0.6f};
constexpr std::size_t most_people = std::numeric_limits<std::uint8_t>::max();
constexpr std::size_t most_things = std::numeric_limits<std::int16_t>::max();

Vec3 mean_color(const Dye& dye) {
  constexpr int across = 16;
  constexpr float step = 7.0f / across;  // Over several periods, and at no place of one twice.
  Vec3 sum(0);
  for (int x = 0; x < across; ++x) {
    for (int y = 0; y < across; ++y) sum += color_at(dye, step * dye.period_m * Vec3(x, y, 0));
  }
  return sum / square(across);
}

}  // namespace

Thing::Thing(Figure shape, Vec3 plain_color)
    : figure(std::move(shape)), color(plain_color), rays(figure.positions, figure.triangles) {
  for (const Vec3 position : figure.positions) bounds.add(position);
}

Set::Set(const Plan& plan, Id id, const FigureSource& figures)
    : seed(plan.seed()),
      scene(plan.scenes[id]),
      people(in_scene(plan.people, id)),
      lights(in_scene(plan.lights, id)),
      floor_mean(mean_color(scene.floor)) {
  const std::span<const OccluderRow> occluders = in_scene(plan.occluders, id);
  if (people.size() > most_people || people.size() + occluders.size() > most_things) {
    fail("scene {} has {} people and {} occluders; its masks hold {} people and {} things in all",
         id, people.size(), occluders.size(), most_people, most_things);
  }
  for (const PersonRow& person : people) things.emplace_back(figures(person), clay);
  for (const OccluderRow& it : occluders) things.emplace_back(solid_figure(it), it.color);
}

Sight Set::look(Ray ray, Paint paint) const {
  Sight sight = look_past_things(ray);
  RayHit nearest;
  for (std::size_t i = 0; i < things.size(); ++i) {
    ray.end = std::min(ray.end, sight.t);
    if (const std::optional<RayHit> hit = things[i].rays.nearest(ray)) {
      nearest = *hit;
      sight.t = hit->t;
      sight.thing = i;
    }
  }
  if (sight.thing < 0) return sight;

  const Thing& thing = things[sight.thing];
  const Figure& figure = thing.figure;
  const auto [a, b, c] = figure.triangles[nearest.triangle];
  const Vec3 shares(1 - nearest.weights.x - nearest.weights.y, nearest.weights);
  const Vec3 smooth = Mat3(figure.normals[a], figure.normals[b], figure.normals[c]) * shares;
  sight.normal = unit(nearest.front ? smooth : -smooth, axis_y);
  sight.part = figure.parts[nearest.triangle];
  if (paint == Paint::albedo) {
    sight.albedo = figure.look ? albedo_at(figure, nearest.triangle, shares) : thing.color;
  }
  return sight;
}

bool Set::blocked(const Ray& ray) const {
  return std::ranges::any_of(things, [&](const Thing& thing) { return thing.rays.blocked(ray); });
}

}  // namespace ossa::corpus
