#include "ossa/corpus/shoot/shot.h"

#include "ossa/base/error.h"
#include "ossa/base/parallel.h"
#include "ossa/corpus/shoot/annotate.h"
#include "ossa/corpus/shoot/develop.h"
#include "ossa/media/codec.h"

namespace ossa::corpus {
namespace {

/// A plan that was forced past its audit may hold anything.
void require_usable(const CameraRow& camera) {
  const PixelSize size{camera.width, camera.height};
  if (size.width <= 0 || size.height <= 0 || size.area() > max_image_pixels) {
    fail("camera {} is {} by {} pixels; see `ossa corpus audit`", camera.id, size.width,
         size.height);
  }
  const Vec3 lens(camera.focal_px + camera.centre_px, 0);
  if (!is_finite(camera.position + lens) || camera.focal_px.x <= 0 || camera.focal_px.y <= 0 ||
      !(std::abs(length(camera.rotation) - 1) < 1e-3f)) {
    fail("camera {} has no valid place, rotation or lens; see `ossa corpus audit`", camera.id);
  }
}

/// Everything but the colour, which each rung makes its own way.
Pictures maps_of(const Set& set, const Exposure& exposure) {
  const PixelSize size = exposure.sights.size;
  Pictures maps{{},
                Raster<std::uint16_t>(size),
                Bitmap(size, {0, 0, 0, 255}),
                persons_in(set, exposure),
                Raster<std::uint8_t>(size)};
  const Mat3 to_camera = transpose(exposure.lens.axes);
  for (std::size_t p = 0; const Sight& sight : exposure.sights.values) {
    if (set.shows(sight) && sight.t <= farthest_m) {
      const Vec3 normal = 127.5f * (to_camera * sight.normal) + 128.0f;
      maps.depth_mm.values[p] = std::max(1.0f, 1000 * sight.t + 0.5f);
      maps.normals.pixels[p] = {static_cast<std::uint8_t>(normal.x),
                                static_cast<std::uint8_t>(normal.y),
                                static_cast<std::uint8_t>(normal.z), 255};
    }
    maps.parts.values[p++] = static_cast<std::uint8_t>(sight.part);
  }
  return maps;
}

}  // namespace

Photographer::Photographer(const Plan& plan, FigureSource figures, ShotOptions options)
    : plan_(plan),
      figures_(std::move(figures)),
      options_(options),
      backdrops_(std::make_shared<Backdrops>(plan)) {}

void Photographer::shoot(Id scene, const std::function<void(Shot)>& take) const {
  shoot_with(in_scene(plan_.cameras, scene), take);
}

Shot Photographer::shoot_image(Id camera) const {
  Shot only;
  shoot_with({&plan_.cameras[camera], 1}, [&](Shot shot) { only = std::move(shot); });
  return only;
}

void Photographer::shoot_with(std::span<const CameraRow> cameras,
                              const std::function<void(Shot)>& take) const {
  if (cameras.empty()) return;
  const Id scene = cameras.front().scene;
  std::ranges::for_each(cameras, require_usable);
  const bool has_pictures = options_.rung != Rung::labels;
  const Set set(plan_, scene, figures_);
  const TextureMap photograph = has_pictures ? backdrops_->photograph(scene) : TextureMap{};

  parallel_for(cameras.size(), [&](std::size_t c) {
    const CameraRow& camera = cameras[c];
    const Exposure exposure = expose(set, camera, has_pictures ? Paint::albedo : Paint::bare);
    Shot shot{image_row(plan_, camera)};
    if (has_pictures) {
      shot.pictures = maps_of(set, exposure);
      const Backdrop backdrop(plan_, camera, photograph);
      shot.pictures->color = develop(set, exposure, backdrop, options_);
    }
    shot.labels = annotate(plan_, set, shot.image,
                           has_pictures ? shot.pictures->persons : persons_in(set, exposure));
    take(std::move(shot));
  });
}

}  // namespace ossa::corpus
