#pragma once

#include "ossa/mocap/vision/body.h"

namespace ossa::mocap {

/// The colours of somebody's chest, belly, upper arms, forearms, thighs and shins, by which they
/// are told from other people. Left and right are pooled, as the model may swap them.
struct Look {
  static constexpr int part_count = 6;
  std::array<Vec3, part_count> colors;
  std::array<float, part_count> weights{};  ///< How well each part was seen, up to 1.
};

Look look_of(const Figure& figure, const Picture& picture);

/// Zero for the same colours. One person's looks mostly differ by under 0.5, and those of people in
/// different clothes by over 1.
float difference(const Look& a, const Look& b);

/// Moves `look` by `share` of the way to `seen`.
void blend_into(Look& look, const Look& seen, float share);

}  // namespace ossa::mocap
