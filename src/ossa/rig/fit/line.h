#pragma once

#include <vector>

#include "ossa/base/math.h"

namespace ossa::fitting {

/// A curve through at least one point, addressed by the share of its length.
class Line {
 public:
  Line() = default;
  explicit Line(std::vector<Vec3> points);

  const std::vector<Vec3>& points() const { return points_; }
  float length() const { return lengths_.back(); }
  Vec3 at(float share) const;
  /// Of unit length, taken over a tenth of the line.
  Vec3 direction(float share) const { return unit(at(share + 0.05f) - at(share - 0.05f), axis_x); }
  float nearest_share(Vec3 point) const;

  /// `count` points at even steps from one share to another.
  std::vector<Vec3> spaced(float from, float to, int count) const;
  /// Without the stairs of a path through voxels. Its ends stay.
  Line smoothed() const;

 private:
  std::vector<Vec3> points_;
  std::vector<float> lengths_;  ///< From the start to each point.
};

}  // namespace ossa::fitting
