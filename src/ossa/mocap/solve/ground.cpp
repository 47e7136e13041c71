#include "ossa/mocap/solve/ground.h"

#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {
namespace {

/// Feet that go this far under the floor have stepped off its edge.
constexpr float drop_m = 0.25f;

/// One foot through the take.
struct Trail {
  std::vector<float> height_m;  ///< Of the lower end of its sole, on the standard body's scale.
  std::vector<Vec3> heel, ball;
};

Trail trail_of(const Fit& fit, std::span<const Places> places, Side side) {
  const float size = fit.setting.build.size();
  const Floor& floor = fit.setting.floor;
  Trail trail;
  for (const Places& at : places) {
    trail.heel.push_back(at[heel_site(side)]);
    trail.ball.push_back(at[ball_site(side)]);
    trail.height_m.push_back(std::min(floor.height_of(trail.heel.back()) / size,
                                      floor.height_of(trail.ball.back()) / size - ball_height_m));
  }
  return trail;
}

/// Judges from the poses as they now are when a foot stands.
class Stances {
 public:
  Stances(const Fit& fit, std::span<const Places> places, bool is_fitted)
      : fit_(fit),
        is_fitted_(is_fitted),
        step_(frames_in(1.0f / 30, fit.fps)),
        trails_{trail_of(fit, places, Side::left), trail_of(fit, places, Side::right)} {
    // On steps, and before the floor is known, the ground is where the lower foot has lately been.
    std::vector<float> lower;
    std::ranges::transform(trails_[0].height_m, trails_[1].height_m, std::back_inserter(lower),
                           std::ranges::min);
    ground_m_ = remove_peaks(lower, frames_in(0.5f, fit.fps));
    for (float& it : ground_m_) it = is_fitted && it > -drop_m ? std::max(it, 0.0f) : it;
  }

  const Trail& trail(int side) const { return trails_[side]; }
  float ground_m(int frame) const { return ground_m_[frame]; }
  float lift_m(int side, int frame) const {
    return trails_[side].height_m[frame] - ground_m_[frame];
  }

  /// A foot's speed from this frame on, over the most that a stance may show. Smoothing blurs a
  /// quick stance, so the faster the body goes, the more that is.
  float pace(int side, int frame) const {
    constexpr float still_m_s = 0.3f, share_of_body = 0.2f;
    const int to = std::min(frame + step_, fit_.frame_count() - 1);
    const float body_m = distance(fit_.poses[frame].place, fit_.poses[to].place);
    return move_m(side, frame, to) / (still_m_s * step_ / fit_.fps + share_of_body * body_m);
  }

  std::vector<Run> runs(int side) const {
    const int last = fit_.frame_count() - 1;
    const float lifted_m = is_fitted_ ? 0.06f : 0.1f;
    std::vector<bool> stands(last + 1, last < step_), bears(last + 1);
    for (int f = 0; f + step_ <= last; ++f) {
      if (!is_still(side, f)) continue;
      if (std::max(lift_m(side, f), lift_m(side, f + step_)) < lifted_m) {
        std::fill_n(stands.begin() + f, step_ + 1, true);
      }
      if (lift_m(side, f) < lift_m(1 - side, f)) std::fill_n(bears.begin() + f, step_ + 1, true);
    }
    // Nobody hovers: a lower foot that stays still is down, however high it seems.
    for (const Run& run : find_runs(bears, 0, frames_in(0.3f, fit_.fps))) {
      std::fill(stands.begin() + run.begin, stands.begin() + run.end, true);
    }
    std::vector<Run> joined;
    for (const Run& run : find_runs(stands, 0, 1)) {
      if (joined.empty() || is_step(side, joined.back().end - 1, run.begin)) joined.push_back(run);
      joined.back().end = run.end;
    }
    return joined;
  }

 private:
  /// Rising counts for less, since a foot rolls; and so does movement along a lone camera's ray,
  /// of which it is unsure.
  float move_m(const std::vector<Vec3>& path, int from, int to) const {
    Vec3 move = path[to] - path[from];
    move -= 0.3f * dot(move, fit_.setting.floor.up) * fit_.setting.floor.up;
    if (fit_.setting.cameras.size() == 1) {
      const Vec3 ray = unit(path[from] - local_point(fit_.camera_at(0, from), Vec3(0)));
      move -= (is_fitted_ ? 0.3f : 0.6f) * dot(move, ray) * ray;
    }
    return length(move) / fit_.setting.build.size();
  }

  float move_m(int side, int from, int to) const {
    return std::min(move_m(trails_[side].heel, from, to), move_m(trails_[side].ball, from, to));
  }

  bool is_still(int side, int frame) const {
    const Moment& moment = fit_.moments[frame];
    return !moment.lost && !fit_.moments[frame + step_].lost && !moment.feet[side].hurries &&
           pace(side, frame) < 1;
  }

  /// Whether the foot went anywhere between two stances, or only wavered.
  bool is_step(int side, int from, int to) const {
    const float gap_s = (to - from) / fit_.fps, least_step_m = gap_s < 0.12f ? 0.12f : 0.06f;
    if (gap_s > 0.35f || move_m(side, from, to) > least_step_m) return true;
    const std::vector<float>& height_m = trails_[side].height_m;
    return *std::max_element(&height_m[from], &height_m[to]) >
           std::max(height_m[from], height_m[to]) + 0.025f;
  }

  const Fit& fit_;
  bool is_fitted_;
  int step_;  ///< The frames over which a speed is measured.
  std::array<Trail, 2> trails_;
  std::vector<float> ground_m_;
};

float median_in(const std::vector<float>& values, Run run) {
  return percentile({values.begin() + run.begin, values.begin() + run.end}, 0.5f);
}

/// Where a foot stood. Its height is that of the sole.
struct Footprint {
  Run run;
  Vec3 at;
};

std::vector<Footprint> footprints(const Stances& stances, float size) {
  std::vector<Footprint> prints;
  for (int side = 0; side < 2; ++side) {
    const Trail& trail = stances.trail(side);
    for (const Run& run : stances.runs(side)) {
      const Vec3 ball = trail.ball[(run.begin + run.end) / 2];
      prints.push_back({run, {ball.x, size * median_in(trail.height_m, run), ball.z}});
    }
  }
  std::ranges::stable_sort(prints, {}, [](const Footprint& it) { return it.run.begin; });
  return prints;
}

/// The floor's rise along X and Z, from each footprint to the next by reweighted least squares.
/// A step onto a box or a jump off a wall is then one outlier, where it would tip a plane.
Vec2 slope_through(std::span<const Footprint> prints) {
  constexpr float rough_m = 0.04f, usual_slope = 0.08f;
  Vec2 slope(0);
  for (int round = 0; round < 8; ++round) {
    glm::mat2 normal(square(rough_m / usual_slope));
    Vec2 sum(0);
    for (std::size_t i = 1; i < prints.size(); ++i) {
      const Vec3 step = prints[i].at - prints[i - 1].at;
      const Vec2 way(step.x, step.z);
      const float miss = (step.y - dot(slope, way)) / (3 * rough_m);
      const float weight = 1 / square(1 + square(miss));
      normal += weight * outerProduct(way, way);
      sum += weight * step.y * way;
    }
    slope = inverse(normal) * sum;
  }
  return slope;
}

/// Lays the floor through the level on which the feet stand longest.
void guess_floor(Fit& fit, const Stances& stances) {
  const float size = fit.setting.build.size();
  const std::vector<Footprint> prints = footprints(stances, size);
  const Vec2 slope = fit.up_is_known ? Vec2(0) : slope_through(prints);
  Floor& floor = fit.setting.floor = {unit({-slope.x, 1, -slope.y})};
  std::vector<float> heights;
  for (const auto& [run, at] : prints) {
    heights.insert(heights.end(), run.end - run.begin, floor.height_of(at));
  }
  floor.level_m = prints.empty() ? size * percentile(stances.trail(0).height_m, 0.2f)
                                 : percentile(heights, 0.45f);
}

void plant(Fit& fit, int side, const Stances& stances, bool is_fitted) {
  const float step_m = is_fitted ? 0.12f : 0.25f;
  for (const Run& run : stances.runs(side)) {
    const float height_m = median_in(stances.trail(side).height_m, run);
    const bool on_floor = std::abs(height_m) < step_m;
    // At the top of a jump the feet are still too, but not for long.
    if (height_m > step_m && run.end - run.begin < frames_in(0.3f, fit.fps)) continue;
    for (int f = run.begin; f < run.end; ++f) {
      fit.moments[f].feet[side].planted = true;
      fit.moments[f].feet[side].on_floor = on_floor;
    }
  }
}

/// Nobody flies for long: on a treadmill or a skateboard, or out of sight, the lower foot is down.
void support(Fit& fit, const Stances& stances) {
  constexpr float longest_flight_s = 1;
  std::vector<bool> flying;
  flying.reserve(fit.moments.size());
  for (const Moment& it : fit.moments) flying.push_back(!it.feet[0].planted && !it.feet[1].planted);
  for (const Run& run : find_runs(flying, 0, frames_in(longest_flight_s, fit.fps))) {
    for (int f = run.begin; f < run.end; ++f) {
      const int lower = stances.trail(1).height_m[f] < stances.trail(0).height_m[f];
      fit.moments[f].feet[lower].on_floor = std::abs(stances.trail(lower).height_m[f]) < drop_m;
    }
  }
}

/// Speed and acceleration carry the centre of mass off the feet, and a seat lets it stay off them.
void measure_unrest(Fit& fit, std::span<const Places> places) {
  constexpr float per_speed_s = 0.12f, per_acceleration_s2 = 0.05f, seated_hip_m = 0.62f;
  std::vector<Vec3> centres(places.size());
  for (std::size_t f = 0; f < places.size(); ++f) {
    for (const auto& [mark, share] : mass_shares) {
      centres[f] += share / 2 * (places[f][site(mark)] + places[f][site(opposite(mark))]);
    }
  }
  const int last = fit.frame_count() - 1, radius = frames_in(0.25f, fit.fps);
  const float step_s = radius / fit.fps;
  for (int f = 0; f <= last; ++f) {
    const Vec3 came = horizontal(centres[f] - centres[std::max(f - radius, 0)]) / step_s;
    const Vec3 goes = horizontal(centres[std::min(f + radius, last)] - centres[f]) / step_s;
    const Places& at = places[f];
    const float hip_m = dot(fit.setting.floor.up, at[site(Mark::left_hip)]) -
                        std::min(dot(fit.setting.floor.up, at[ball_site(Side::left)]),
                                 dot(fit.setting.floor.up, at[ball_site(Side::right)]));
    fit.moments[f].unrest_m = hip_m < seated_hip_m * fit.setting.build.size()
                                  ? infinity
                                  : per_speed_s * std::max(length(came), length(goes)) +
                                        per_acceleration_s2 * distance(came, goes) / step_s;
  }
}

}  // namespace

bool find_unseen_feet(Fit& fit) {
  const int count = fit.frame_count();
  bool any_seen = false;
  for (const Side side : both_sides) {
    std::vector<bool> unseen(count);
    for (int f = 0; f < count; ++f) {
      const auto shows = [&](Side which, Mark mark, float weight) {
        return std::ranges::any_of(fit.footage, [&](const Footage& it) {
          return it.frames[f].marks[site(which, mark)].confidence > weight;
        });
      };
      // A foot behind the other leg is still guessed well, and a knee places its leg.
      const bool either = shows(Side::left, Mark::left_ankle, seen_weight) ||
                          shows(Side::right, Mark::left_ankle, seen_weight);
      any_seen |= either;
      unseen[f] = !(either && shows(side, Mark::left_ankle, 0)) &&
                  !shows(side, Mark::left_knee, 2 * seen_weight);
    }
    const int least = std::min(frames_in(1, fit.fps), count);
    for (const Run& run : find_runs(unseen, frames_in(0.1f, fit.fps), least)) {
      for (int f = run.begin; f < run.end; ++f) {
        fit.moments[f].feet[static_cast<int>(side)].unseen = true;
      }
    }
  }
  return any_seen;
}

void find_contacts(Fit& fit, bool is_fitted) {
  const std::vector<Places> places = all_places(fit);
  if (!is_fitted) {
    const Stances unplanted(fit, places, false);
    for (int f = 0; f < fit.frame_count(); ++f) {
      for (int side = 0; side < 2; ++side)
        fit.moments[f].feet[side].hurries = unplanted.pace(side, f) > 1.5f;
    }
    guess_floor(fit, unplanted);
  }
  const Stances stances(fit, places, is_fitted);
  for (Moment& moment : fit.moments) {
    for (Footing& foot : moment.feet) foot = {.hurries = foot.hurries, .unseen = foot.unseen};
  }
  for (int side = 0; side < 2; ++side) plant(fit, side, stances, is_fitted);
  support(fit, stances);
  for (int f = 0; f < fit.frame_count(); ++f) {
    Moment& moment = fit.moments[f];
    moment.off_the_edge = stances.ground_m(f) < -drop_m;
    moment.in_flight =
        !moment.lost && std::min(stances.lift_m(0, f), stances.lift_m(1, f)) > 0.04f &&
        std::ranges::none_of(moment.feet, [](Footing it) { return it.planted || it.on_floor; });
  }
  measure_unrest(fit, places);
  find_pivots(fit);
}

float lowest_level_m(const Fit& fit, std::span<const Places> places) {
  const Stances stances(fit, places, true);
  std::vector<float> heights;
  for (int f = 0; f < fit.frame_count(); ++f) {
    if (fit.moments[f].off_the_edge && !fit.moments[f].lost) heights.push_back(stances.ground_m(f));
  }
  if (std::ssize(heights) < frames_in(0.5f, fit.fps)) return 0;
  return fit.setting.build.size() * percentile(heights, 0.3f);
}

void find_pivots(Fit& fit) {
  constexpr float toes_raised_m = 0.025f;
  for (int f = 0; f < fit.frame_count(); ++f) {
    const Places at = pose_places(fit.poses[f], fit.setting.build);
    for (const Side side : both_sides) {
      const float rise_m = dot(fit.setting.floor.up, at[ball_site(side)] - at[heel_site(side)]);
      fit.moments[f].feet[static_cast<int>(side)].on_heel =
          rise_m / fit.setting.build.size() > ball_height_m + toes_raised_m;
    }
  }
}

}  // namespace ossa::mocap::solver
