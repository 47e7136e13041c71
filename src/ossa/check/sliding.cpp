#include "ossa/check/foot_trails.h"
#include "ossa/motion/signal.h"

namespace ossa::checks {
namespace {

// In standard millimetres.
constexpr float planted_mm = 10;      ///< Above the level on which the clip stands.
constexpr float on_the_spot_mm = 60;  ///< Between where the pelvis starts and ends.

constexpr float speed_span_s = 1.0f / 30;  ///< Hides the jitter of fast capture.
constexpr float scuff_s = 0.2f;            ///< Anything shorter is not seen as a slide.
constexpr float pivot_s = 0.5f;            ///< Anything shorter may be meant, and only warns.
/// Where the ground's speed is only inferred, hand-keyed feet stray from it by this share.
constexpr float treadmill_play = 0.3f;

/// How fast the touching points of a planted foot move, on one frame.
struct Step {
  int frame;
  int side;
  std::vector<Vec3> velocities;

  /// A foot that rolls or pivots keeps one point still, and that may lie between these. Its
  /// velocity is the point of their convex hull nearest to zero, found by Gilbert's steps.
  Vec3 stillest(Vec3 ground) const {
    constexpr int most_steps = 8;
    Vec3 best =
        std::ranges::min(velocities, {}, [&](Vec3 v) { return length(v + ground); }) + ground;
    for (int i = 0; i < most_steps; ++i) {
      const Vec3 opposed = std::ranges::min(velocities, {}, [&](Vec3 v) { return dot(v, best); });
      const Vec3 way = opposed + ground - best;
      if (dot(way, best) >= 0) break;
      best += way * std::min(1.0f, -dot(way, best) / dot(way, way));
    }
    return best;
  }
};

/// The height at which each of a foot's points touches. Bare joints each have their own.
std::vector<float> touch_levels(const FootTrails& trails, int side, float level_m) {
  std::vector<float> levels(trails.soles[side].point_count(), level_m);
  for (std::size_t p = 0; p < levels.size() && !trails.has_skin(); ++p) {
    std::vector<float> heights(trails.frames.size());
    for (int f = 0; f < trails.played.frames; ++f) {
      const std::span<const Vec3> other = trails.points_on(1 - side, f);
      heights[f] = std::min(trails.points_on(side, f)[p].y, other[std::min(p, other.size() - 1)].y);
    }
    levels[p] = percentile(std::move(heights), 0.25f);
  }
  return levels;
}

std::vector<Step> planted_steps(const FootTrails& trails, float level_m) {
  const int span = trails.played.frames_in(speed_span_s);
  const float span_s = trails.played.step_s * static_cast<float>(span);
  std::vector<Step> steps;
  for (const int side : {0, 1}) {
    const std::vector<float> levels = touch_levels(trails, side, level_m);
    for (int f = 0; f + span < trails.played.frames; ++f) {
      const auto from = trails.points_on(side, f), to = trails.points_on(side, f + span);
      Step step{f, side};
      bool is_planted = false;
      for (std::size_t p = 0; p < levels.size(); ++p) {
        const float above_mm = (std::max(from[p].y, to[p].y) - levels[p]) / trails.subject.mm;
        is_planted |= above_mm < planted_mm;
        if (above_mm < planted_mm + touch_band_mm) {
          step.velocities.push_back(horizontal(to[p] - from[p]) / span_s);
        }
      }
      if (is_planted && trails.frames[f].is_on_legs) steps.push_back(std::move(step));
    }
  }
  return steps;
}

/// Whether the travel may have been taken out, by a tool that did not say how much.
bool hides_its_travel(const FootTrails& trails) {
  const Vec3 travel = horizontal(trails.frames.back().pelvis - trails.frames.front().pelvis);
  return trails.played.clip.root_space == RootSpace::unknown &&
         length(travel) < on_the_spot_mm * trails.mm;
}

/// The opposite of the planted feet's usual velocity.
Vec3 treadmill_velocity(std::span<const Step> steps) {
  std::vector<float> xs, zs;
  for (const Step& step : steps) {
    xs.push_back(-step.stillest(Vec3(0)).x);
    zs.push_back(-step.stillest(Vec3(0)).z);
  }
  return {percentile(std::move(xs), 0.5f), 0, percentile(std::move(zs), 0.5f)};
}

struct Slide {
  float speed = 0;  ///< In standard millimetres a second.
  int frame = 0;
  int side = 0;
};

/// The fastest slide that lasts.
Slide lasting_slide(std::span<const Slide> slides, const PlayedClip& played, float span_s) {
  std::vector<float> speeds(slides.size());
  std::ranges::transform(slides, speeds.begin(), &Slide::speed);
  speeds = lasting_values(std::move(speeds), played, span_s);
  const int peak = peak_of(speeds);
  return {speeds[peak], slides[peak].frame, slides[peak].side};
}

}  // namespace

void find_sliding(const FootTrails& trails, float level_m, ClipFindings& found) {
  const Measure sliding{"sliding", trails.subject.limits().sliding, "mm/s", "clip",
                        "plant the feet by retargeting with `ossa make`"};
  const PlayedClip& played = trails.played;
  const std::vector<Step> steps = planted_steps(trails, level_m);
  if (steps.size() < played.frames_in(scuff_s / 2)) return;
  const Vec3 inferred = hides_its_travel(trails) ? treadmill_velocity(steps) : Vec3(0);

  // The stillest planted foot bears the body, while the other may be scuffing past. Flight is left
  // out, so that the short stances of a run add up.
  std::map<int, Slide> stillest;
  std::array<std::vector<Slide>, 2> flat_feet;
  flat_feet.fill(std::vector<Slide>(played.frames));
  for (const Step& step : steps) {
    const float speed_m_s = length(step.stillest(played.clip.ground_velocity + inferred)) -
                            treadmill_play * length(inferred);
    const Slide slide{std::max(0.0f, speed_m_s / trails.mm), step.frame, step.side};
    Slide& least = stillest.try_emplace(step.frame, slide).first->second;
    if (slide.speed < least.speed) least = slide;
    if (trails.frames[step.frame].is_flat[step.side]) flat_feet[step.side][step.frame] = slide;
  }
  std::vector<Slide> bearing;
  std::vector<float> speeds;
  found.series.resize(played.frames);
  for (const auto& [frame, slide] : stillest) {
    bearing.push_back(slide);
    found.series[frame] = speeds.emplace_back(slide.speed);
  }

  Slide worst = lasting_slide(bearing, played, scuff_s);
  float longest = lasting_slide(bearing, played, pivot_s).speed;
  for (const std::vector<Slide>& foot : flat_feet) {
    const Slide dragged = lasting_slide(foot, played, 2 * pivot_s);
    if (dragged.speed > worst.speed) worst = dragged;
    longest = std::max(longest, dragged.speed);
  }
  // A lunge whose travel was taken out slides, until the game moves the body. A leg without a knee
  // cannot hold its foot still at all.
  const bool has_knees = trails.subject.body->has(leg(both_sides[worst.side]).lower);
  const float beyond_doubt =
      std::max(percentile(std::move(speeds), 0.5f), hides_its_travel(trails) ? 0 : longest);
  const Place place = trails.place(sliding, worst.speed, "slides at", worst.side, worst.frame);
  found.places.push_back(has_knees && beyond_doubt > sliding.limit.fail ? place
                                                                        : only_warning(place));
}

}  // namespace ossa::checks
