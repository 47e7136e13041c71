#pragma once

#include <array>
#include <vector>

#include "ossa/check/playback.h"

namespace ossa::checks {

/// The points by which one foot is followed.
struct Sole {
  NodeIndex joint = none;
  std::vector<VertexIndex> skin;    ///< All of the foot's; empty on a bare skeleton.
  std::vector<VertexIndex> probes;  ///< Those that can touch a floor first.
  std::vector<Anchor> anchors;      ///< In place of probes: the ankle and the toes.
  float rest_height_m = 0;
  float length_m = 0;  ///< Of the part that touches when it stands.

  std::size_t point_count() const { return probes.size() + anchors.size(); }
};

/// Left, then right. The subject must have a body.
std::array<Sole, 2> find_soles(const Subject& subject);

/// Writes the `point_count()` points, and gives the height of the lowest part of the foot.
float place_sole(const Sole& sole, const PosedFrame& frame, std::span<Vec3> out_points);

/// The greatest distance over the ground between points that are within `band_m` of the lowest.
float touching_length(std::span<const Vec3> points, float band_m);

/// Points this near to a foot's lowest touch what it does, in standard millimetres.
inline constexpr float touch_band_mm = 12;

}  // namespace ossa::checks
