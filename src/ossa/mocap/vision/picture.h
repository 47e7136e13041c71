#pragma once

#include <span>
#include <vector>

#include "ossa/media/bitmap.h"

namespace ossa::mocap {

inline Vec2 turned(Vec2 v, float angle) {
  const float c = std::cos(angle), s = std::sin(angle);
  return {c * v.x - s * v.y, s * v.x + c * v.y};
}

/// The angle of a `Region` whose top points along `up`.
inline float angle_of(Vec2 up) { return std::atan2(up.x, -up.y); }

inline float sigmoid(float logit) { return 1 / (1 + std::exp(-std::clamp(logit, -50.0f, 50.0f))); }

/// A square of a picture, in pixels.
struct Region {
  Vec2 centre{0};
  float side = 0;
  float angle = 0;  ///< Clockwise on the screen.

  /// Where a point of its crop of `size` pixels lies in the picture.
  Vec2 place(Vec2 in_crop, int size) const {
    return centre + turned(in_crop / static_cast<float>(size) - 0.5f, angle) * side;
  }
  /// A model's 3D point, which has the crop's axes and z away, as a `Landmark::point`.
  Vec3 orient(std::span<const float> xyz) const {
    const Vec2 flat = turned({xyz[0], xyz[1]}, angle);
    return {flat.x, -flat.y, -xyz[2]};
  }
};

/// A frame with its halvings, so that a crop of any size is quick and free of aliasing.
struct Picture {
  Picture(Bitmap bitmap, float taken_s);

  float time_s;
  std::vector<Bitmap> levels;  ///< The frame itself comes first.

  Vec2 size() const { return {levels[0].size.width, levels[0].size.height}; }
  bool holds(Vec2 p) const { return p.x >= 0 && p.y >= 0 && p.x < size().x && p.y < size().y; }
  /// RGB from 0 to 1 around a point, averaged over about `blur` pixels.
  Vec3 color(Vec2 pixel, float blur) const;
};

struct CropStyle {
  bool mirrored = false;
  bool black_outside = false;  ///< Or else the picture's edge is repeated.
  float black = 0;             ///< The value of black; white is 1.
};

/// Fills `rgb` with the region at `size` by `size` pixels. Its levels are stretched to span black
/// to white, so that neither exposure nor haze much changes what a model sees.
void crop(const Picture& picture, const Region& region, int size, const CropStyle& style,
          std::span<float> rgb);

}  // namespace ossa::mocap
