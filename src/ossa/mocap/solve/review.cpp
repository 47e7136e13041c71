#include "ossa/mocap/solve/review.h"

namespace ossa::mocap::solver {
namespace {

using enum Mark;

Vec3 trunk_of(const Places& at) {
  return unit(at[site(left_shoulder)] + at[site(right_shoulder)] - at[site(left_hip)] -
              at[site(right_hip)]);
}

/// Depth is judged more kindly than height, since one camera is far less sure of it.
bool is_t_pose(const Places& at, Vec3 up) {
  const Vec3 trunk = trunk_of(at);
  const Vec3 across = unit(at[site(left_shoulder)] - at[site(right_shoulder)]);
  return angle_between(trunk, up) < radians(25) &&
         std::ranges::all_of(
             both_sides,
             [&](Side side) {
               const auto bone = [&](Mark from, Mark to) {
                 return unit(at[site(side, to)] - at[site(side, from)]);
               };
               const auto is_out = [&](Vec3 arm) {
                 return std::abs(dot(arm, trunk)) < std::sin(radians(22)) &&
                        angle_between(arm, sign_of(side) * across) < radians(40);
               };
               return is_out(bone(left_shoulder, left_elbow)) &&
                      is_out(bone(left_elbow, left_wrist)) &&
                      angle_between(bone(left_knee, left_hip), up) < radians(25) &&
                      angle_between(bone(left_ankle, left_knee), up) < radians(30);
             });
}

/// Whether the hands and feet stay where they are for half a second somewhere in the run.
bool is_held(const Fit& fit, std::span<const Places> places, Run run) {
  constexpr float stray_m = 0.12f;
  const int hold = frames_in(0.45f, fit.fps);
  for (int f = run.begin; f + hold < run.end; ++f) {
    const auto stays = [&](Mark mark) {
      return distance(places[f][site(mark)], places[f + hold][site(mark)]) < stray_m &&
             distance(places[f][site(mark)], places[f + hold / 2][site(mark)]) < stray_m;
    };
    if (std::ranges::all_of(std::array{left_wrist, right_wrist, left_ankle, right_ankle}, stays)) {
      return true;
    }
  }
  return false;
}

struct Agreement {
  float seen = 0;    ///< The share of the limbs' joints that the best view shows.
  float miss_m = 0;  ///< Root mean square, between those and the fitted ones, beyond their noise.
};

Agreement agreement_at(const Fit& fit, const Places& at, int frame) {
  constexpr float worst_m = 0.25f, most_noise_m = 0.04f;
  Agreement result;
  float squares = 0, weights = 0;
  for (int view = 0; view < std::ssize(fit.footage); ++view) {
    const Footage& footage = fit.footage[view];
    float seen = 0;
    for (const Mark mark : limb_marks) {
      const Landmark& given = footage.frames[frame][mark];
      float miss_m = distance(given.point, at[site(mark)]);
      if (footage.depth != Depth::world) {
        const Vec3 p = transform_point(fit.camera_at(view, frame), at[site(mark)]);
        const Vec2 pixel = fit.setting.cameras[view].focal * Vec2(p) / std::max(p.z, 0.1f);
        miss_m = distance(pixel, given.pixel) * footage.metres_per_pixel[frame];
      }
      squares += given.confidence * (square(std::min(miss_m, worst_m)) -
                                     2 * square(std::min(footage.pixel_noise_m, most_noise_m)));
      seen += given.confidence;
    }
    weights += seen;
    result.seen = std::max(result.seen, seen / limb_marks.size());
  }
  result.miss_m = std::sqrt(std::max(squares, 0.0f) / std::max(weights, 1e-6f));
  return result;
}

/// Frames on which the performer is upside down or lies in the air, from take-off to landing.
std::vector<bool> find_tumbles(const Fit& fit, std::span<const Places> places) {
  const Floor& floor = fit.setting.floor;
  const int count = fit.frame_count(), longest_flight = frames_in(0.8f, fit.fps);
  const auto stands = [&](int f) {
    return std::ranges::any_of(fit.moments[f].feet, &Footing::planted);
  };
  const auto is_high = [&](Vec3 p) { return floor.height_of(p) > 0.3f; };
  std::vector<bool> tumbles(count);
  for (int f = 0; f < count; ++f) {
    const float upright = dot(trunk_of(places[f]), floor.up);
    const bool lies = upright < 0.3f && !stands(f) && std::ranges::all_of(places[f], is_high);
    tumbles[f] = !fit.moments[f].lost && (upright < -0.5f || lies);
  }
  for (const Run& run : find_runs(tumbles, 0, frames_in(0.07f, fit.fps))) {
    for (int f = run.begin; f >= std::max(run.begin - longest_flight, 0) && !stands(f); --f)
      tumbles[f] = true;
    for (int f = run.end; f < std::min(run.end + longest_flight, count) && !stands(f); ++f)
      tumbles[f] = true;
  }
  return tumbles;
}

/// A moment between two doubtful spans is no surer than they are. They are in order of their
/// starts.
void close_gaps(std::span<Doubt> doubts) {
  constexpr float moment_s = 0.3f;
  TimeRange* latest = nullptr;
  for (auto& [time, reason] : doubts) {
    if (latest != nullptr && time.start_s < latest->end_s + moment_s) {
      latest->end_s = std::max(latest->end_s, time.start_s);
    }
    if (latest == nullptr || time.end_s > latest->end_s) latest = &time;
  }
}

}  // namespace

Run find_t_poses(Fit& fit) {
  // Time to walk into place after starting the camera, and back to stop it.
  constexpr float margin_s = 3, shortest_clip_s = 0.5f;
  const std::vector<Places> places = all_places(fit);
  const int count = fit.frame_count();
  std::vector<bool> posed(count), shown(count);
  for (int f = 0; f < count; ++f) {
    shown[f] = !fit.moments[f].lost;
    posed[f] = shown[f] && is_t_pose(places[f], fit.setting.floor.up);
  }
  std::vector<Run> holds = find_runs(posed, frames_in(0.1f, fit.fps), 1);
  std::erase_if(holds, [&](Run run) { return !is_held(fit, places, run); });
  Run kept{0, count};
  if (holds.empty()) return kept;
  const Run present = find_runs(shown, count, 1)[0];
  const int margin = std::min(frames_in(margin_s, fit.fps), (present.end - present.begin) / 4);
  const auto mark = [&](Run run) {
    for (int f = run.begin; f < run.end; ++f) fit.moments[f].t_pose = true;
  };
  if (holds.front().begin - present.begin <= margin)
    mark(holds.front()), kept.begin = holds.front().end;
  if (present.end - holds.back().end <= margin) mark(holds.back()), kept.end = holds.back().begin;
  return kept.end - kept.begin < frames_in(shortest_clip_s, fit.fps) ? Run{0, count} : kept;
}

std::vector<float> confidences(const Fit& fit, std::span<const Places> places) {
  constexpr float half_at_m = 0.07f;
  std::vector<float> values;
  for (int f = 0; f < fit.frame_count(); ++f) {
    const auto [seen, miss_m] = agreement_at(fit, places[f], f);
    values.push_back(seen / (1 + square(miss_m / half_at_m)));
  }
  return values;
}

std::vector<Doubt> find_doubts(const Fit& fit, std::span<const Places> places, Run kept) {
  std::vector<Doubt> doubts;
  const auto doubt = [&](std::string_view reason, float bridge_s, float least_s,
                         const auto& holds) {
    std::vector<bool> flags;
    for (int f = kept.begin; f < kept.end; ++f) flags.push_back(holds(f));
    const auto bridge = static_cast<int>(bridge_s * fit.fps);
    for (const Run& run : find_runs(flags, bridge, frames_in(least_s, fit.fps))) {
      const int last = std::min(run.end, kept.end - kept.begin - 1);
      doubts.push_back({{run.begin / fit.fps, last / fit.fps}, std::string(reason)});
    }
  };
  std::vector<float> misses(fit.frame_count()), seen(fit.frame_count());
  for (int f = 0; f < fit.frame_count(); ++f) {
    const Agreement agreement = agreement_at(fit, places[f], f);
    misses[f] = agreement.miss_m, seen[f] = agreement.seen;
  }
  misses = running_median(misses, frames_in(0.07f, fit.fps));
  const float faint = 0.5f * percentile(seen, 0.75f);
  const std::vector<bool> tumbles = find_tumbles(fit, places);

  doubt("the performer was not seen, so the motion is made up", 0, 0,
        [&](int f) { return fit.moments[f].lost; });
  doubt("little of the performer could be made out", 0, 0.4f,
        [&](int f) { return seen[f] < faint && !fit.moments[f].lost; });
  doubt("no body can move as the landmarks do", 0.3f, 0.1f,
        [&](int f) { return misses[f] > 0.08f * fit.setting.build.size(); });
  doubt("the performer is upside down or lying in the air, which estimators often get wrong", 0.3f,
        0, [&](int f) { return fit.setting.cameras.size() == 1 && tumbles[f]; });
  doubt("no foot is planted, so the travel is uncertain", 0, 1.5f, [&](int f) {
    const Moment& it = fit.moments[f];
    return !fit.size_is_measured && !it.lost && !it.feet[0].planted && !it.feet[1].planted;
  });
  doubt("the performer drops to a lower level and finds no firm stand there", 0.3f, 0.8f,
        [&](int f) {
          return fit.moments[f].off_the_edge &&
                 std::ranges::none_of(fit.moments[f].feet, &Footing::planted);
        });
  std::ranges::stable_sort(doubts, {}, [](const Doubt& it) { return it.time.start_s; });
  close_gaps(doubts);
  return doubts;
}

}  // namespace ossa::mocap::solver
