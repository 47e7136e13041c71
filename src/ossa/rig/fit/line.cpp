#include "ossa/rig/fit/line.h"

namespace ossa::fitting {

Line::Line(std::vector<Vec3> points) : points_(std::move(points)), lengths_(points_.size()) {
  for (std::size_t i = 1; i < points_.size(); ++i) {
    lengths_[i] = lengths_[i - 1] + distance(points_[i - 1], points_[i]);
  }
}

Vec3 Line::at(float share) const {
  const float along = std::max(share, 0.0f) * length();
  const std::size_t next = std::ranges::upper_bound(lengths_, along) - lengths_.begin();
  if (next == points_.size()) return points_.back();
  return mix(points_[next - 1], points_[next],
             (along - lengths_[next - 1]) / (lengths_[next] - lengths_[next - 1]));
}

float Line::nearest_share(Vec3 point) const {
  constexpr int steps = 200;
  const std::vector<Vec3> stops = spaced(0, 1, steps + 1);
  const auto nearest =
      std::ranges::min_element(stops, {}, [&](Vec3 stop) { return distance(stop, point); });
  return float(nearest - stops.begin()) / steps;
}

std::vector<Vec3> Line::spaced(float from, float to, int count) const {
  std::vector<Vec3> stops(count);
  for (int i = 0; i < count; ++i) stops[i] = at(std::lerp(from, to, i / (count - 1.0f)));
  return stops;
}

Line Line::smoothed() const {
  constexpr int passes = 6;
  std::vector<Vec3> now = points_;
  for (int pass = 0; pass < passes; ++pass) {
    const std::vector<Vec3> before = now;
    for (std::size_t i = 1; i + 1 < now.size(); ++i) {
      now[i] = (before[i - 1] + before[i] + before[i + 1]) / 3.0f;
    }
  }
  return Line(std::move(now));
}

}  // namespace ossa::fitting
