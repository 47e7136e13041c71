#pragma once

#include "ossa/pipeline/stage/production.h"
#include "ossa/render/actor.h"
#include "ossa/render/camera.h"

namespace ossa::staging {

struct Stature {
  float height_m = 0;
  float head_m = 0;  ///< From the head's joint to the top.
};

/// Draws a baked scene through its production's cameras. Both must outlive it.
class Cameraman {
 public:
  /// `players` are those who are in the baked scene.
  Cameraman(const Production& production, const Scene& baked, std::vector<int> players,
            PixelSize size, Warnings& warnings);

  Bitmap picture_at(float time_s, bool with_subtitles) const;

 private:
  struct Framing {
    Vec3 centre{0};
    float distance_m = 0;
  };

  Framing frame(const Shot& shot, const Camera& camera, float time_s) const;

  const Production& production_;
  std::vector<int> players_;
  PixelSize size_;
  Actor actor_;
  CompiledClip clip_;
  std::vector<Stature> statures_;  ///< Of each of the cast.
  float tallest_m_ = 0;
};

}  // namespace ossa::staging
