#include "ossa/mocap/solve/ground.h"

#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {
namespace {

/// One foot through the take, on the scale of the standard body.
struct Trail {
  std::vector<float> height_m;   ///< Of the lower end of its sole.
  std::vector<float> speed_m_s;  ///< Of the stiller end.
};

/// `depth_share` is how much of a movement along a lone camera's ray counts.
Trail trail_of(const Fit& fit, std::span<const Places> places, Side side, float depth_share) {
  const float size = fit.setting.build.size();
  const int last = fit.frame_count() - 1, radius = frames_in(1.0f / 30, fit.fps);
  Trail trail;
  for (int f = 0; f <= last; ++f) {
    const int before = std::max(f - radius, 0), after = std::min(f + radius, last);
    float height_m = infinity, move_m = infinity;
    for (const Site at : {heel_site(side), ball_site(side)}) {
      const float clearance_m = at == ball_site(side) ? ball_height_m : 0;
      height_m =
          std::min(height_m, fit.setting.floor.height_of(places[f][at]) / size - clearance_m);
      Vec3 move = places[after][at] - places[before][at];
      if (fit.setting.cameras.size() == 1) {
        const Vec3 ray = unit(places[f][at] - local_point(fit.camera_at(0, f), Vec3(0)));
        move -= (1 - depth_share) * dot(move, ray) * ray;
      }
      move_m = std::min(move_m, length(move) / size);
    }
    trail.height_m.push_back(height_m);
    trail.speed_m_s.push_back(move_m * fit.fps / std::max(after - before, 1));
  }
  return trail;
}

float median_in(const std::vector<float>& values, Run run) {
  return percentile({values.begin() + run.begin, values.begin() + run.end}, 0.5f);
}

/// Puts the floor under the lower foot, where that is still. Steps and boxes are higher.
void guess_floor(Fit& fit, const std::array<Trail, 2>& trails) {
  constexpr float still_m_s = 0.4f, step_m = 0.25f;
  std::vector<float> all, still;
  for (int f = 0; f < fit.frame_count(); ++f) {
    if (fit.moments[f].lost) continue;
    const Trail& lower = trails[trails[1].height_m[f] < trails[0].height_m[f]];
    all.push_back(lower.height_m[f]);
    if (lower.speed_m_s[f] < still_m_s) still.push_back(lower.height_m[f]);
  }
  std::vector<float>& heights = still.size() > all.size() / 10 ? still : all;
  const float lowest_m = percentile(heights, 0.1f);
  std::erase_if(heights, [&](float height_m) { return height_m > lowest_m + step_m; });
  fit.setting.floor.level_m += percentile(heights, 0.5f) * fit.setting.build.size();
}

void plant(Fit& fit, int side, const std::array<Trail, 2>& trails, bool is_fitted) {
  const Trail &own = trails[side], &other = trails[1 - side];
  const float still_m_s = is_fitted ? 0.3f : 0.4f;
  const float lifted_m = is_fitted ? 0.06f : 0.12f;
  const float step_m = is_fitted ? 0.12f : 0.3f;
  std::vector<bool> still(fit.frame_count());
  for (int f = 0; f < fit.frame_count(); ++f) {
    still[f] = own.speed_m_s[f] < still_m_s && !fit.moments[f].lost &&
               own.height_m[f] < std::max(other.height_m[f], 0.0f) + lifted_m;
  }
  for (const Run& run :
       find_runs(still, static_cast<int>(fit.fps / 25), frames_in(0.07f, fit.fps))) {
    const bool on_floor = median_in(own.height_m, run) < step_m;
    // At the top of a jump the feet are still too, but not for long.
    if (!on_floor && run.end - run.begin < frames_in(0.3f, fit.fps)) continue;
    for (int f = run.begin; f < run.end; ++f) {
      fit.moments[f].feet[side].planted = true;
      fit.moments[f].feet[side].on_floor = on_floor;
    }
  }
}

/// Nobody flies for long: on a treadmill or a skateboard, or out of sight, the lower foot is down.
void support(Fit& fit, const std::array<Trail, 2>& trails) {
  constexpr float longest_flight_s = 1, step_m = 0.3f;
  std::vector<bool> flying;
  flying.reserve(fit.moments.size());
  for (const Moment& it : fit.moments) flying.push_back(!it.feet[0].planted && !it.feet[1].planted);
  for (const Run& run : find_runs(flying, 0, frames_in(longest_flight_s, fit.fps))) {
    for (int f = run.begin; f < run.end; ++f) {
      const int lower = trails[1].height_m[f] < trails[0].height_m[f];
      fit.moments[f].feet[lower].on_floor = trails[lower].height_m[f] < step_m;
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
  const auto trails_now = [&] {
    const float depth_share = is_fitted ? 0.6f : 0.3f;
    return std::array{trail_of(fit, places, Side::left, depth_share),
                      trail_of(fit, places, Side::right, depth_share)};
  };
  if (!is_fitted) guess_floor(fit, trails_now());
  const std::array trails = trails_now();
  for (Moment& moment : fit.moments) {
    for (Footing& foot : moment.feet) foot = {.unseen = foot.unseen};
  }
  for (int side = 0; side < 2; ++side) plant(fit, side, trails, is_fitted);
  support(fit, trails);
  measure_unrest(fit, places);
  find_pivots(fit);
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
