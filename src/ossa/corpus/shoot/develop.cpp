// Light is worked out once a pixel. Only where an outline or a pattern crosses a pixel are more
// rays cast, and each of those borrows the light of the neighbour that saw the same surface.

#include "ossa/corpus/shoot/develop.h"

#include "ossa/corpus/shoot/light.h"

namespace ossa::corpus {
namespace {

/// A turned grid, so that the four differ in both X and Y.
constexpr std::array<Vec2, 4> subpixels{
    {{0.375f, 0.125f}, {0.875f, 0.375f}, {0.125f, 0.625f}, {0.625f, 0.875f}}};

// The floor fades into the backdrop between these distances from the subject.
constexpr float clear_m = 6;
constexpr float hazy_m = 40;

/// Leaves all but the brightest light alone, and bends that toward 1 instead of clipping it.
Vec3 soften_highlights(Vec3 color) {
  constexpr float knee = 0.7f;
  const float peak = std::max({color.r, color.g, color.b});
  if (peak <= knee) return color;
  return color * (1 - square(1 - knee) / (peak + 1 - 2 * knee)) / peak;
}

bool is_edge(const Sight& a, const Sight& b) {
  if (a.thing < 0 && b.thing < 0) return false;
  const Vec3 contrast = abs(a.albedo - b.albedo) - 0.15f * (a.albedo + b.albedo);
  return !is_continuous(a, b) || dot(a.normal, b.normal) < 0.7f ||
         std::max({contrast.r, contrast.g, contrast.b}) > 0.005f;
}

Raster<std::uint8_t> find_edges(const Raster<Sight>& sights) {
  Raster<std::uint8_t> edges(sights.size);
  for (int y = 0; y < sights.size.height; ++y) {
    for (int x = 0; x < sights.size.width; ++x) {
      const Sight& sight = sights.at(x, y);
      if (x > 0 && is_edge(sight, sights.at(x - 1, y))) edges.at(x, y) = edges.at(x - 1, y) = 1;
      if (y > 0 && is_edge(sight, sights.at(x, y - 1))) edges.at(x, y) = edges.at(x, y - 1) = 1;
    }
  }
  return edges;
}

class Darkroom {
 public:
  Darkroom(const Set& set, const Exposure& exposure, const Backdrop& backdrop,
           const ShotOptions& options)
      : set_(set),
        exposure_(exposure),
        backdrop_(backdrop),
        lighting_(set),
        is_lit_(options.rung != Rung::flat),
        open_floor_(is_lit_ ? max(lighting_.unshadowed(axis_y), 1e-6f) : Vec3(1)),
        centre_(set.people.empty() ? Vec3(0) : horizontal(set.people.front().position)),
        light_(options.rung == Rung::path  ? traced_light(set, lighting_, exposure, options.samples)
               : options.rung == Rung::lit ? direct_light(set, lighting_, exposure)
                                           : Raster<Vec3>(exposure.sights.size, Vec3(1))) {}

  Vec3 plain_pixel(int x, int y) const {
    return color_of(exposure_.sights.at(x, y), Vec2(x, y) + 0.5f, light_.at(x, y));
  }

  Vec3 edge_pixel(int x, int y) const {
    Vec3 sum = plain_pixel(x, y);
    for (const Vec2 offset : subpixels) {
      const Vec2 pixel = Vec2(x, y) + offset;
      const Sight sight = set_.look(exposure_.lens.ray(pixel), Paint::albedo);
      sum += color_of(sight, pixel, borrowed_light(sight, x, y));
    }
    return sum / (subpixels.size() + 1.0f);
  }

 private:
  Vec3 color_of(const Sight& sight, Vec2 pixel, Vec3 light) const {
    if (sight.thing >= 0) return is_lit_ ? soften_highlights(sight.albedo * light) : sight.albedo;
    const Ray ray = exposure_.lens.ray(pixel);
    if (sight.thing == Sight::air) return backdrop_.color_at(pixel, ray.direction);
    if (!set_.shows(sight)) return backdrop_.color_at(pixel, ray.direction) * light / open_floor_;
    const Vec3 near = floor_albedo(ray, sight.t) * light;
    const float haze = ease(clear_m, hazy_m, distance(ray.at(sight.t), centre_));
    return mix(is_lit_ ? soften_highlights(near) : near, set_.scene.horizon_color, haze);
  }

  /// Averaged over the pixel, which far away covers a long strip of the floor.
  Vec3 floor_albedo(const Ray& ray, float depth) const {
    const Dye& dye = set_.scene.floor;
    if (dye.pattern == Pattern::plain) return dye.color;
    const auto on_floor = [](Vec3 v) { return Vec3(v.x, v.z, 0); };
    const auto step_of = [&](Vec3 step) {
      return on_floor(depth * (step - ray.direction * (step.y / ray.direction.y)));
    };
    const Vec3 point = on_floor(ray.at(depth));
    const Vec3 across = step_of(exposure_.lens.right);
    const Vec3 along = step_of(exposure_.lens.down);
    const float periods = std::sqrt(dot(across, across) + dot(along, along)) / dye.period_m;
    if (periods < 0.12f) return color_at(dye, point);
    const float blur = ease(0.3f, 1, periods);
    if (blur == 1) return set_.floor_mean;
    Vec3 sum(0);
    for (const Vec2 at : subpixels) {
      sum += color_at(dye, point + (at.x - 0.5f) * across + (at.y - 0.5f) * along);
    }
    return mix(sum / float{subpixels.size()}, set_.floor_mean, blur);
  }

  Vec3 borrowed_light(const Sight& sight, int x, int y) const {
    if (!is_lit_ || sight.thing == Sight::air) return Vec3(1);
    const auto [width, height] = light_.size;
    const Vec3* best = nullptr;
    float best_likeness = 0;
    for (int v = std::max(y - 1, 0); v <= std::min(y + 1, height - 1); ++v) {
      for (int u = std::max(x - 1, 0); u <= std::min(x + 1, width - 1); ++u) {
        const Sight& other = exposure_.sights.at(u, v);
        if (!is_continuous(sight, other)) continue;
        const float likeness = dot(sight.normal, other.normal) + (u == x && v == y ? 0.05f : 0);
        if (likeness > best_likeness) best = &light_.at(u, v);
        best_likeness = std::max(best_likeness, likeness);
      }
    }
    if (best != nullptr) return *best;
    return sight.thing == Sight::floor ? open_floor_ : lighting_.ambient(sight.normal);
  }

  const Set& set_;
  const Exposure& exposure_;
  const Backdrop& backdrop_;
  Lighting lighting_;
  bool is_lit_;
  Vec3 open_floor_;  ///< The light where no shadow falls.
  Vec3 centre_;
  Raster<Vec3> light_;
};

}  // namespace

Bitmap develop(const Set& set, const Exposure& exposure, const Backdrop& backdrop,
               const ShotOptions& options) {
  const Darkroom darkroom(set, exposure, backdrop, options);
  const Raster<std::uint8_t> edges = find_edges(exposure.sights);
  Bitmap picture(edges.size);
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      picture.at(x, y) = to_srgb(
          {edges.at(x, y) != 0 ? darkroom.edge_pixel(x, y) : darkroom.plain_pixel(x, y), 1});
    }
  }
  return picture;
}

}  // namespace ossa::corpus
