// Each sample casts one ray toward the sun's disc and one into the sky. The directions repeat in a
// small tile, and a box filter of the same size gathers them again, so that every sample ends with
// the mean of the whole set and no noise: Keller and Heidrich, "Interleaved Sampling", 2001.

#include "ossa/render/frame.h"

#include "ossa/base/parallel.h"
#include "ossa/render/silhouette.h"
#include "ossa/render/studio.h"

namespace ossa {
namespace {

constexpr int tile_reach = 2;
constexpr int tile_side = 2 * tile_reach + 1;
constexpr int tile_area = tile_side * tile_side;
constexpr int band_rows = 32;   ///< Of pixels that one thread renders at a time.
constexpr int max_layers = 12;  ///< Of blended surfaces along a ray; hair has many.

constexpr float sun_radius_rad = 0.1f;
// As shares of the subject's size:
constexpr float sky_reach = 0.12f;  ///< Only what is this near dims the sky, which marks contact.
constexpr float shadow_lift =
    0.002f;  ///< Keeps coarse, smooth-shaded faces from shading themselves.

constexpr Vec3 sunk_color{0.85f, 0.04f, 0.03f};
constexpr float sunk_opacity = 0.8f;
constexpr Vec3 pale_color{0.8f};
constexpr float paling = 0.85f;  ///< How much of its colour a body loses to show an overlay.

/// The point whose shadows stand for a whole sample.
struct Receiver {
  Vec3 position{0};
  Vec3 normal{0};  ///< Zero where no shadow can fall.
  Vec3 face_normal{0};
  float width = 0;  ///< Of the sample there, in metres.
};

struct Sample {
  Light light;
  Receiver receiver;
  Vec2 open{1};                ///< Whether this sample's rays reached the sun and the sky.
  bool beside_shadow = false;  ///< Whether any ray in its row of the filter did not.
};

/// Points spread evenly over the unit disc, on a sunflower's spiral, in an order that keeps
/// neighbours in the tile apart.
std::array<Vec2, tile_area> disc_points() {
  constexpr float golden_angle = 2.39996323f;
  constexpr int stride = 7;
  std::array<Vec2, tile_area> points;
  for (int i = 0; i < tile_area; ++i) {
    const float radius = std::sqrt((i + 0.5f) / tile_area);
    points[i * stride % tile_area] =
        radius * Vec2(std::cos(i * golden_angle), std::sin(i * golden_angle));
  }
  return points;
}

/// Where a sample lies in its pixel. The grid is turned, so that the four differ in both X and Y
/// and upright edges get four shades.
Vec2 sample_offset(int column, int row, int samples_across) {
  if (samples_across == 1) return Vec2(0.5f);
  return Vec2(0.375f, 0.125f) + Vec2(0.5f, 0.25f) * float(column) + Vec2(-0.25f, 0.5f) * float(row);
}

/// The part of the floor that the body may darken. The rest needs no shadow rays.
Bounds shadow_bounds(const Subject& subject, Vec3 to_sun) {
  Bounds bounds;
  for (const Vec3 point : subject.body.figure.positions) {
    const float reach = sky_reach * subject.size_m;
    const float to_floor = std::max(point.y, 0.0f) / to_sun.y;
    for (const float side : {-1.0f, 1.0f}) {
      bounds.add(horizontal(point - to_floor * (to_sun + 2 * side * sun_radius_rad)));
      if (point.y < reach) bounds.add(horizontal(point + side * reach));
    }
  }
  return bounds;
}

template <int samples_across>
class Tracer {
 public:
  Tracer(const Subject& subject, const Camera& camera)
      : subject_(subject),
        camera_(camera),
        studio_(make_studio(camera, subject.centre, subject.size_m)),
        spread_(2 * camera.half_view / (camera.size.height * samples_across)),
        shaded_floor_(shadow_bounds(subject, studio_.to_sun)),
        silhouette_(camera) {
    silhouette_.add(subject.body.figure);
    silhouette_.add(subject.overlay.figure);
    for (int i = 0; i < tile_area; ++i)
      suns_[i] = around(studio_.to_sun, sun_radius_rad * disc_[i]);
  }

  /// Fills the samples of one pixel, which may lie in the border just outside the picture. Rows of
  /// samples are `stride` apart.
  void trace_pixel(int x, int y, Sample* out, int stride) const {
    const Sample behind = background(camera_ray(camera_, Vec2(x, y) + 0.5f));
    const bool covered = silhouette_.may_cover(x, y);
    for (int row = 0; row < samples_across; ++row) {
      for (int column = 0; column < samples_across; ++column) {
        Sample& sample = out[row * stride + column] = behind;
        if (covered) {
          const Ray ray =
              camera_ray(camera_, Vec2(x, y) + sample_offset(column, row, samples_across));
          sample = look_along(ray, behind);
          add_overlay(ray, sample.light);
        }
        if (sample.receiver.width == 0) continue;
        const int across = (x * samples_across + tile_reach + column) % tile_side;
        const int down = (y * samples_across + tile_reach + row) % tile_side;
        sample.open = openness(sample.receiver, down * tile_side + across);
      }
    }
  }

 private:
  /// The floor filters its own grid, so once a pixel is enough.
  Sample background(const Ray& ray) const {
    if (ray.origin.y <= 0 || ray.direction.y >= 0) return {backdrop_light()};
    const float to_floor = -ray.origin.y / ray.direction.y;
    const Vec3 point = horizontal(ray.at(to_floor));
    const float width = to_floor * spread_;
    const Vec2 slant = abs(Vec2(ray.direction.x, ray.direction.z) / ray.direction.y);
    Sample sample{light_on_floor(studio_, point, samples_across * width * max(slant, 1.0f))};
    if (point == clamp(point, shaded_floor_.min, shaded_floor_.max)) {
      sample.receiver = {point, axis_y, Vec3(0), width};
    }
    return sample;
  }

  /// Blends the body's surfaces front to back, then what lies behind them.
  Sample look_along(Ray ray, const Sample& behind) const {
    const Figure& figure = subject_.body.figure;
    Sample sample;
    float clear = 1;      // The share of the sample that nothing has covered yet.
    float strongest = 0;  // The largest share that one surface has taken.
    for (int layer = 0; layer < max_layers && clear > 0.01f; ++layer) {
      const std::optional<RayHit> hit = subject_.body.rays.nearest(ray, is_seen_);
      if (!hit) break;
      SurfacePoint point = surface_at(figure, ray, *hit, hit->t * spread_);
      if (!subject_.overlay.figure.triangles.empty() && figure.heat.empty()) {
        point.color = mix(point.color, Vec4(pale_color, point.color.a), paling);
      }
      if (point.position.y < 0) {
        if (subject_.sunk == Sunk::hidden) break;
        const float shade = 0.4f + 0.6f * std::abs(dot(point.normal, ray.direction));
        sample.light.fixed += clear * sunk_opacity * shade * sunk_color;
        clear *= 1 - sunk_opacity;
        break;
      }
      const float share = clear * point.color.a;
      sample.light.add(light_on_surface(studio_, point, -ray.direction), share);
      if (share > strongest && !point.material->unlit) {
        sample.receiver = {point.position, point.smooth_normal, point.face_normal,
                           hit->t * spread_};
      }
      strongest = std::max(strongest, share);
      clear -= share;
      ray.start = hit->t * (1 + 1e-6f);
    }
    sample.light.add(behind.light, clear);
    if (clear > strongest) sample.receiver = behind.receiver;
    return sample;
  }

  void add_overlay(const Ray& ray, Light& light) const {
    const std::optional<RayHit> hit = subject_.overlay.rays.nearest(ray);
    if (!hit) return;
    const SurfacePoint point = surface_at(subject_.overlay.figure, ray, *hit, 0);
    const Light lit = light_on_surface(studio_, point, -ray.direction);
    light = {.fixed = lit.fixed + lit.sun + lit.sky};
  }

  Vec2 openness(const Receiver& at, int place_in_tile) const {
    const Vec3 origin = at.position + at.face_normal * (shadow_lift * subject_.size_m);
    const auto is_open = [&](Vec3 direction, float reach) {
      return !subject_.body.rays.blocked({origin, direction, 0, reach}, casts_shadow_);
    };
    return {dot(at.normal, studio_.to_sun) > 0 && is_open(suns_[place_in_tile], infinity),
            is_open(around(at.normal, disc_[place_in_tile]), sky_reach * subject_.size_m)};
  }

  /// The unit vector above a point of the unit disc that lies across `axis`. An even spread of
  /// points gives the cosine-weighted spread of directions that diffuse light needs.
  Vec3 around(Vec3 axis, Vec2 disc) const {
    const Vec3 across = unit(cross(axis, camera_.axes[2]), camera_.axes[0]);
    return disc.x * across + disc.y * cross(axis, across) + std::sqrt(1 - dot(disc, disc)) * axis;
  }

  const Subject& subject_;
  const Camera& camera_;
  Studio studio_;
  float spread_;  ///< A sample's width at unit distance.
  Bounds shaded_floor_;
  Silhouette silhouette_;
  std::array<Vec2, tile_area> disc_ = disc_points();
  std::array<Vec3, tile_area> suns_;
  HitFilter is_seen_ = [this](const RayHit& hit) {
    const Figure& figure = subject_.body.figure;
    return (hit.front || part_of(figure, hit).material.double_sided) &&
           coverage_at(figure, hit, hit.t * spread_) > 0.01f;
  };
  HitFilter casts_shadow_ = [this](const RayHit& hit) {
    return coverage_at(subject_.body.figure, hit, shadow_lift * subject_.size_m) > 0.5f;
  };
};

/// Rows of samples, with a border wide enough for the filter.
struct Band {
  int width = 0;
  std::vector<Sample> samples;

  void mark_shadows() {
    for (std::ptrdiff_t i = 0; i < std::ssize(samples); ++i) {
      if (samples[i].open == Vec2(1)) continue;
      const auto end = std::min(i + tile_reach + 1, std::ssize(samples));
      for (auto k = std::max<std::ptrdiff_t>(i - tile_reach, 0); k < end; ++k)
        samples[k].beside_shadow = true;
    }
  }

  /// The light of the sample at that place in the band, under its neighbours' mean shadow.
  Vec3 resolve(int x, int y) const {
    const Sample& own = samples[y * width + x];
    bool near_shadow = false;
    for (int row = y - tile_reach; row <= y + tile_reach; ++row) {
      near_shadow |= samples[row * width + x].beside_shadow;
    }
    const Vec2 open = near_shadow && own.receiver.width > 0 ? gather(x, y) : Vec2(1);
    return own.light.fixed + open.x * own.light.sun + open.y * own.light.sky;
  }

  Vec2 gather(int x, int y) const {
    const Receiver& own = samples[y * width + x].receiver;
    const float thickness = 2 * tile_side * own.width;
    Vec2 sum(0);
    int count = 0;
    for (int row = y - tile_reach; row <= y + tile_reach; ++row) {
      for (const Sample& other : std::span(&samples[row * width + x - tile_reach], tile_side)) {
        const bool same_surface =
            dot(other.receiver.normal, own.normal) > 0.5f &&
            std::abs(dot(other.receiver.position - own.position, own.normal)) < thickness;
        if (!same_surface) continue;
        sum += other.open;
        ++count;
      }
    }
    return sum / static_cast<float>(std::max(count, 1));
  }
};

template <int samples_across>
void render_rows(const Tracer<samples_across>& tracer, int first_row, int end_row,
                 Bitmap& picture) {
  constexpr int border = tile_reach / samples_across;  // In pixels.
  Band band{(picture.size.width + 2 * border) * samples_across};
  band.samples.resize(band.width * (end_row - first_row + 2 * border) * samples_across);
  for (int y = first_row - border; y < end_row + border; ++y) {
    Sample* row = &band.samples[(y - first_row + border) * samples_across * band.width];
    for (int x = -border; x < picture.size.width + border; ++x) {
      tracer.trace_pixel(x, y, row + (x + border) * samples_across, band.width);
    }
  }
  band.mark_shadows();
  for (int y = first_row; y < end_row; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      Vec3 sum(0);
      for (int i = 0; i < samples_across * samples_across; ++i) {
        sum += min(band.resolve(tile_reach + x * samples_across + i % samples_across,
                                tile_reach + (y - first_row) * samples_across + i / samples_across),
                   1.0f);
      }
      picture.at(x, y) = to_srgb({sum / square(samples_across), 1});
    }
  }
}

template <int samples_across>
Bitmap render(const Subject& subject, const Camera& camera) {
  const Tracer<samples_across> tracer(subject, camera);
  Bitmap picture(camera.size);
  parallel_blocks(camera.size.height, band_rows, [&](std::size_t begin, std::size_t end) {
    render_rows(tracer, begin, end, picture);
  });
  return picture;
}

}  // namespace

Bitmap render_frame(const Subject& subject, const Camera& camera, Finish finish) {
  return finish == Finish::draft ? render<1>(subject, camera) : render<2>(subject, camera);
}

}  // namespace ossa
