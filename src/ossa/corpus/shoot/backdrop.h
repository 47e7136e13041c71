#pragma once

#include <map>
#include <mutex>

#include "ossa/corpus/plan.h"
#include "ossa/render/texture.h"

namespace ossa::corpus {

/// The photographs behind a plan's scenes. Keeps as many as fit in a fixed amount of memory.
class Backdrops {
 public:
  explicit Backdrops(const Plan& plan);

  /// Without levels if the scene has none. A file that is gone or has changed is an Error.
  TextureMap photograph(Id scene);

 private:
  const Plan& plan_;
  int longest_side_ = 1;  ///< Of any camera.
  std::mutex lock_;
  std::map<Id, TextureMap> kept_;
  std::int64_t kept_pixels_ = 0;
};

/// What one camera sees beyond the set: its own crop of a photograph, or else the sky.
class Backdrop {
 public:
  Backdrop(const Plan& plan, const CameraRow& camera, TextureMap photograph);

  /// Linear. `direction` is that of the pixel's ray.
  Vec3 color_at(Vec2 pixel, Vec3 direction) const;

 private:
  const SceneRow& scene_;
  TextureMap photograph_;
  Vec2 first_uv_;
  Vec2 uv_step_;
};

}  // namespace ossa::corpus
