#pragma once

#include "ossa/mocap/vision/network.h"
#include "ossa/mocap/vision/picture.h"

namespace ossa::mocap {

/// Somebody, perhaps. The detector knows people by their heads.
struct Detection {
  float score = 0;
  Vec2 head{0};
  float head_size = 0;
  Region body;
};

/// The detector sees people who are at least a third as tall as the square that it is shown, and
/// roughly upright in it. These are overlapping squares, turned by `angle`: the whole picture at
/// depth 0, then squares of its shorter side, and half the size at each further depth.
std::vector<Region> tiles_of(Vec2 picture_size, int depth, float angle);

/// The best first. Somebody in several tiles is listed once for each.
std::vector<Detection> detect_people(Network& detector, const Picture& picture,
                                     std::span<const Region> tiles);

}  // namespace ossa::mocap
