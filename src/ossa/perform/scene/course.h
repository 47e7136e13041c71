#pragma once

#include <functional>

#include "ossa/perform/scene/script.h"

namespace ossa::perform {

/// Where a player is at any time: straight legs at even speeds, with each change of velocity spread
/// over about a second. That rounds corners, and leaves starts and arrivals exact.
class Course {
 public:
  /// From one stand to the next.
  struct Trip {
    float start_s = 0;
    float end_s = 0;
    std::optional<Facing> facing;
    Vec3 from{0};
    Vec3 to{0};
    float easing_s = 0;
    /// Each change of velocity, with the time of its middle.
    std::vector<std::pair<float, Vec3>> changes;
  };

  /// Times that cannot be kept are an Error that gives the waypoint's line.
  explicit Course(const Player& player);

  Vec3 position_at(double time_s) const;
  const std::vector<Trip>& trips() const { return trips_; }
  float end_s() const { return trips_.empty() ? 0 : trips_.back().end_s; }

 private:
  Vec3 start_;
  std::vector<Trip> trips_;
};

/// Which way a player faces at any time: along its course, and at a stop as the waypoint says.
class Headings {
 public:
  /// `heading_of` gives the heading that a Facing means at a time.
  Headings(const Course& course, const Facing& first,
           const std::function<float(const Facing&, float time_s)>& heading_of);

  float at(double time_s) const;

 private:
  std::vector<float> samples_rad_;
};

}  // namespace ossa::perform
