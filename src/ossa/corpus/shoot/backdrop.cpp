#include "ossa/corpus/shoot/backdrop.h"

#include "ossa/base/error.h"
#include "ossa/base/sha256.h"
#include "ossa/corpus/random.h"
#include "ossa/media/codec.h"

namespace ossa::corpus {
namespace {

constexpr float most_zoom = 1.4f;
constexpr std::int64_t most_kept_pixels = 32 << 20;  // 128 MiB

/// No larger than it takes to fill `side` pixels each way at the greatest zoom.
Bitmap load_photograph(const SourceRow& source, int side) {
  return with_context("the background " + source.path, [&] {
    const std::string bytes = read_file(to_path(source.path));
    if (sha256(bytes) != source.sha256) fail("has changed since the plan was made; plan again");
    Bitmap picture = decode_image(bytes);
    const auto [shorter, longer] = std::minmax(picture.size.width, picture.size.height);
    if (shorter <= most_zoom * side) return picture;
    return resize(picture, fit_within(picture.size, most_zoom * side * longer / shorter),
                  PixelUse::color);
  });
}

}  // namespace

Backdrops::Backdrops(const Plan& plan) : plan_(plan) {
  for (const CameraRow& camera : plan.cameras) {
    longest_side_ = std::max({longest_side_, camera.width, camera.height});
  }
}

TextureMap Backdrops::photograph(Id scene) {
  const Id source = plan_.scenes[scene].background;
  if (source == none || plan_.sources[source].kind != SourceKind::background) return {};
  {
    const std::scoped_lock guard(lock_);
    if (const auto found = kept_.find(source); found != kept_.end()) return found->second;
  }
  const auto levels = std::make_shared<MipLevels>();
  levels->push_back(load_photograph(plan_.sources[source], longest_side_));
  TextureMap map{levels, Wrap::clamp, Wrap::clamp};
  // Scenes choose at random, so nothing would be gained by replacing what is kept.
  const std::scoped_lock guard(lock_);
  if (kept_pixels_ < most_kept_pixels && kept_.emplace(source, map).second) {
    kept_pixels_ += levels->front().size.area();
  }
  return map;
}

Backdrop::Backdrop(const Plan& plan, const CameraRow& camera, TextureMap photograph)
    : scene_(plan.scenes[camera.scene]), photograph_(std::move(photograph)) {
  if (!photograph_.levels) return;
  const Vec2 frame(camera.width, camera.height);
  const PixelSize whole = photograph_.levels->front().size;
  Random random(plan.seed(), "backdrop", camera.id);
  Vec2 crop = frame / Vec2(whole.width, whole.height);
  crop /= std::max(crop.x, crop.y) * random.between(1, most_zoom);
  first_uv_ = (1.0f - crop) * Vec2{random.unit(), random.unit()};
  uv_step_ = crop / frame;
}

Vec3 Backdrop::color_at(Vec2 pixel, Vec3 direction) const {
  if (photograph_.levels) return {sample_texture(photograph_, first_uv_ + pixel * uv_step_, 0)};
  const float rise = std::max(direction.y, 0.0f) / length(direction);
  return mix(scene_.horizon_color, scene_.zenith_color, rise * (2 - rise));
}

}  // namespace ossa::corpus
