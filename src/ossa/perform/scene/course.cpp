#include "ossa/perform/scene/course.h"

#include "ossa/perform/live/smoothing.h"

namespace ossa::perform {
namespace {

constexpr float same_place_m = 0.001f;
constexpr float fastest_m_s = 15;
constexpr float turning_s = 1.2f;  ///< That a turn on the spot is given.
constexpr double headings_per_s = 120;

float speed_of(const Waypoint& waypoint, const Repertoire& repertoire) {
  constexpr float easy_walk = 0.8f;  // Of the speed at which a walk begins to be a run.
  const Profile& profile = repertoire.profile;
  return waypoint.speed_m_s.value_or(waypoint.gait == Intent::run ? profile.run_m_s
                                                                  : easy_walk * profile.walk_m_s);
}

bool goes_on(const Waypoint& from, const Waypoint& next) {
  return !from.facing && !next.start_s && !next.wait_s && next.to &&
         distance(*from.to, *next.to) > same_place_m;
}

/// Fills in the trip's changes and end. Returns a waypoint whose time leaves no room for the trip's
/// easing, if there is one.
const Waypoint* time_legs(std::span<const Waypoint> legs, const Repertoire& repertoire,
                          Course::Trip& trip) {
  const float half_s = trip.easing_s / 2;
  float time_s = trip.start_s + half_s;
  Vec3 place = trip.from, velocity(0);
  trip.changes.clear();
  for (const Waypoint& leg : legs) {
    const Vec3 way = *leg.to - place;
    const float leg_s = leg.arrival_s
                            ? *leg.arrival_s - (&leg == &legs.back() ? half_s : 0) - time_s
                            : length(way) / speed_of(leg, repertoire);
    if (leg.arrival_s && (leg_s < half_s || length(way) > fastest_m_s * leg_s)) return &leg;
    trip.changes.emplace_back(time_s, way / leg_s - velocity);
    velocity = way / leg_s;
    place = *leg.to;
    time_s += leg_s;
  }
  trip.changes.emplace_back(time_s, -velocity);
  trip.end_s = time_s + half_s;
  return nullptr;
}

void plan_trip(std::span<const Waypoint> legs, const Repertoire& repertoire, Course::Trip& trip) {
  constexpr float walking_s = 1, running_s = 1.6f, shortest_s = 0.1f, running_m_s = 2.5f;
  trip.to = *legs.back().to;
  trip.easing_s = walking_s;
  const auto is_quick = [](const auto& change) { return length(change.second) > running_m_s; };
  if (time_legs(legs, repertoire, trip) == nullptr && std::ranges::any_of(trip.changes, is_quick)) {
    trip.easing_s = running_s;
  }
  while (const Waypoint* late = time_legs(legs, repertoire, trip)) {
    trip.easing_s *= 0.8f;
    if (trip.easing_s > shortest_s) continue;
    fail("line {}: the waypoint cannot be reached by {} s at under {} m/s; give a later `at`",
         late->line, *late->arrival_s, fastest_m_s);
  }
  // A trip that has little time would lose most of it to easing, and make it up with a dash.
  constexpr float briskest_s = 0.5f, most_share = 0.35f;
  const float brisk_s = std::max(most_share * (trip.end_s - trip.start_s), briskest_s);
  if (legs.back().arrival_s && brisk_s < trip.easing_s) {
    trip.easing_s = brisk_s;
    time_legs(legs, repertoire, trip);
  }
}

}  // namespace

Course::Course(const Player& player) : start_(player.position) {
  for (std::span<const Waypoint> rest = player.waypoints; !rest.empty();) {
    const Waypoint& first = rest.front();
    const Vec3 from = trips_.empty() ? start_ : trips_.back().to;
    Trip trip{.start_s = first.start_s.value_or(end_s() + first.wait_s.value_or(0)),
              .from = from,
              .to = from};
    if (trip.start_s < end_s() - 1e-3f) {
      fail("line {}: {} is to start at {} s, but is on the way until {:.2f} s", first.line,
           player.name, trip.start_s, end_s());
    }
    std::size_t count = 1;
    if (first.to && distance(*first.to, from) > same_place_m) {
      while (count < rest.size() && goes_on(rest[count - 1], rest[count])) ++count;
      plan_trip(rest.first(count), *player.repertoire, trip);
    } else {
      trip.end_s = first.arrival_s.value_or(trip.start_s + (first.facing ? turning_s : 0));
      if (trip.end_s < trip.start_s) {
        fail("line {}: `at` is before {} gets there, at {:.2f} s", first.line, player.name,
             trip.start_s);
      }
    }
    if (trip.end_s > longest_scene_s) {
      fail("line {}: {} would arrive after {:.0f} s, and a scene lasts at most {} s", first.line,
           player.name, trip.end_s, longest_scene_s);
    }
    trip.facing = rest[count - 1].facing;
    trips_.push_back(std::move(trip));
    rest = rest.subspan(count);
  }
}

Vec3 Course::position_at(double time_s) const {
  const auto next = std::ranges::upper_bound(trips_, time_s, {}, &Trip::start_s);
  if (next == trips_.begin()) return start_;
  const Trip& trip = *(next - 1);
  if (time_s >= trip.end_s) return trip.to;
  glm::dvec3 place(trip.from);
  for (const auto& [middle_s, change] : trip.changes) {
    // The integral of a smoothstep.
    const double u = std::max((time_s - middle_s) / trip.easing_s + 0.5, 0.0);
    place += glm::dvec3(change) * (trip.easing_s * (u < 1 ? u * u * u * (1 - u / 2) : u - 0.5));
  }
  return place;
}

Headings::Headings(const Course& course, const Facing& first,
                   const std::function<float(const Facing&, float)>& heading_of) {
  constexpr float lag_s = 0.25f, fastest_rad_s = radians(190);
  constexpr float early_s = 0.85f;  // Before it arrives, a body begins to turn to its last facing.
  constexpr float settling_s = 4;
  const std::vector<Course::Trip>& trips = course.trips();
  float aim_rad = heading_of(first, 0);
  Damped<float> heading{aim_rad};
  for (int i = 0; i < (course.end_s() + settling_s) * headings_per_s; ++i) {
    samples_rad_.push_back(heading.value);
    const double time_s = i / headings_per_s;
    const auto next = std::ranges::upper_bound(trips, time_s, {}, &Course::Trip::start_s);
    if (next == trips.begin()) continue;
    const Course::Trip& trip = *(next - 1);
    const Vec3 way = course.position_at(std::min<double>(time_s + 2 * lag_s, trip.end_s)) -
                     course.position_at(time_s);
    if (trip.facing && (trip.changes.empty() || time_s > trip.end_s - early_s)) {
      aim_rad = unwrap(heading_of(*trip.facing, trip.end_s), heading.value);
    } else if (length(way) > same_place_m) {
      aim_rad = unwrap(std::atan2(way.x, way.z), heading.value);
    }
    const float most_rad = fastest_rad_s * lag_s;
    heading.follow(std::clamp(aim_rad, heading.value - most_rad, heading.value + most_rad), lag_s,
                   1 / headings_per_s);
  }
}

float Headings::at(double time_s) const {
  const double at = std::clamp<double>(time_s * headings_per_s, 0, samples_rad_.size() - 1);
  const std::size_t sample = std::min<std::size_t>(at, samples_rad_.size() - 2);
  return std::lerp(samples_rad_[sample], samples_rad_[sample + 1], at - sample);
}

}  // namespace ossa::perform
