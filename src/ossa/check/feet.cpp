#include "ossa/check/each_check.h"
#include "ossa/check/foot_trails.h"
#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/stance.h"
#include "ossa/motion/signal.h"

// Only a foot that bears the body can slide, float or sink. So a jump is judged by its landing, a
// sitter by the feet that it puts down, and a swimmer not at all.

namespace ossa::checks {
namespace {

// In standard millimetres.
constexpr float lying_mm = 70;       ///< A pelvis on the floor is higher than this.
constexpr float crouching_mm = 330;  ///< From sole to pelvis, in the lowest crouch.
constexpr float standing_mm = 600;   ///< The same for a body that is on no seat.
constexpr float near_floor_mm = 40;  ///< Feet this near to the floor are on it, flat or not.
constexpr float other_floor_mm =
    200;  ///< Soles that rest this far from Y = 0 have their own floor.

constexpr float leaning_deg = 65;   ///< A trunk that leans further is crawling or falling.
constexpr float flat_share = 0.7f;  ///< Of a sole's length, which touches when it is flat.
/// Even a run has a flat foot on this share of its frames. A fall or a swim has none.
constexpr float least_standing = 0.05f;
constexpr float dip_s = 0.4f;  ///< A toe may dip through the floor for less than this.

constexpr std::string_view remedy = "put the feet on the floor by retargeting with `ossa make`";

class FeetWatcher : public ClipWatcher {
 public:
  using Frame = FootTrails::Frame;

  FeetWatcher(const Subject& subject, const PlayedClip& played, const std::array<Sole, 2>& soles)
      : subject_(subject),
        trails_{subject, played, soles, std::max(subject.mm, subject.size_m / 2000),
                std::vector<Frame>(played.frames)} {
    for (const int side : {0, 1}) {
      trails_.points[side].resize(soles[side].point_count() * played.frames);
    }
  }

  void see(const PosedFrame& posed) override {
    Frame& frame = trails_.frames[posed.index];
    for (const int side : {0, 1}) {
      const Sole& sole = trails_.soles[side];
      const auto points = std::span(trails_.points[side])
                              .subspan(posed.index * sole.point_count(), sole.point_count());
      frame.heights[side] = place_sole(sole, posed, points);
      frame.is_flat[side] =
          touching_length(points, 2 * touch_band_mm * subject_.mm) > flat_share * sole.length_m;
    }
    for (const Vec3& point : posed.points) frame.lowest = std::min(frame.lowest, point.y);
    frame.pelvis = pelvis_centre(*subject_.body, posed.world);
    frame.is_on_legs =
        frame.pelvis.y - frame.lower_foot() > crouching_mm * subject_.mm &&
        trunk_axes(*subject_.body, posed.world).up.y > std::cos(radians(leaning_deg));
  }

  ClipFindings judge() override {
    ClipFindings found{.samples = 2 * trails_.frames.size()};
    const float level = percentile(trails_.over_frames(&Frame::lower_foot), 0.25f);
    if (trails_.has_skin()) {
      const float floor = floor_height(level);
      const bool stands = is_usual(std::ranges::count_if(trails_.frames, &Frame::stands_flat));
      const bool is_on_floor = std::abs(level - floor) < near_floor_mm * trails_.mm;
      if (!stands && is_swimming(floor)) return {.note = "the body is not over a floor"};
      find_sinking(floor, stands, found);
      find_floating(floor, found);
      if (stands || is_on_floor) find_sliding(trails_, level, found);
    } else {
      find_sliding(trails_, level, found);
    }
    if (found.places.empty()) return {.note = "no foot bears the body"};
    return found;
  }

 private:
  bool is_usual(std::size_t frames) const {
    return frames > least_standing * trails_.frames.size();
  }

  float floor_height(float level) const {
    const float resting = std::min(trails_.soles[0].rest_height_m, trails_.soles[1].rest_height_m);
    const bool is_own = std::abs(resting) > other_floor_mm * trails_.mm;
    return is_own && std::abs(level - resting) < std::abs(level) ? resting : 0;
  }

  bool is_swimming(float floor) const {
    const auto pelvis_height = [](const Frame& it) { return it.pelvis.y; };
    return percentile(trails_.over_frames(pelvis_height), 0.5f) < floor + lying_mm * subject_.mm;
  }

  /// Feet that dangle through the floor, as in a fall that the game lifts, only warn.
  void find_sinking(float floor, bool stands, ClipFindings& found) const {
    const Measure sinking{"sinking", subject_.limits().sinking, "mm", "clip", remedy};
    const auto depth = [&](const Frame& it) { return (floor - it.lower_foot()) / trails_.mm; };
    const std::vector<float> lasting =
        lasting_values(trails_.over_frames(depth), trails_.played, dip_s);
    std::vector<float> standing = lasting;
    for (std::size_t f = 0; f < standing.size(); ++f) {
      if (!stands || !trails_.frames[f].stands_flat()) standing[f] = 0;
    }
    const bool fails = sinking.limit.judge(std::ranges::max(standing)) == Status::fail;
    const int frame = peak_of(fails ? standing : lasting);
    if (sinking.limit.judge(lasting[frame]) == Status::pass) return;
    const Place place = trails_.place(sinking, lasting[frame], "sinks by",
                                      trails_.frames[frame].lower_side(), frame);
    found.places.push_back(fails ? place : only_warning(place));
  }

  /// A body floats if it stands, flat-footed, and yet no part of it ever comes down.
  void find_floating(float floor, ClipFindings& found) const {
    const Measure floating{"floating", subject_.limits().floating, "mm", "clip", remedy};
    const float nearest = percentile(trails_.over_frames(&Frame::lowest), 0.1f);
    const float height = (nearest - floor) / trails_.mm;
    if (floating.limit.judge(height) == Status::pass) return;
    std::vector<int> standing;
    for (int f = 0; f < trails_.played.frames; ++f) {
      const Frame& it = trails_.frames[f];
      if (it.stands_flat() && it.lower_foot() < nearest + 2 * touch_band_mm * trails_.mm &&
          it.pelvis.y - it.lower_foot() > standing_mm * subject_.mm) {
        standing.push_back(f);
      }
    }
    if (!is_usual(standing.size())) return;
    const int frame = standing[standing.size() / 2];
    found.places.push_back(
        trails_.place(floating, height, "floats by", trails_.frames[frame].lower_side(), frame));
  }

  const Subject& subject_;
  FootTrails trails_;
};

}  // namespace

Place FootTrails::place(const Measure& measure, float value, std::string_view verb, int side,
                        int frame) const {
  const std::string what =
      fmt::format("{} foot {} {:.0f} {}", side_name(both_sides[side]), verb, value, measure.unit);
  const Vec3 position = std::ranges::min(points_on(side, frame), {}, &Vec3::y);
  return played.on_frame(frame,
                         measure.at(value, what, subject.label(soles[side].joint), position));
}

std::vector<float> lasting_values(std::vector<float> series, const PlayedClip& played,
                                  float span_s) {
  const int radius = std::min<int>(played.frames_in(span_s / 2), (std::ssize(series) - 1) / 2);
  series.insert(series.begin(), radius, -infinity);
  series.insert(series.end(), radius, -infinity);
  series = remove_peaks(series, radius);
  return {series.begin() + radius, series.end() - radius};
}

MotionCheck watch_feet(const Subject& subject) {
  if (!subject.body) return {unchecked("no humanoid was found")};
  return {{.series_label = "Sliding, mm/s", .series_limit = subject.limits().sliding.fail},
          !subject.rest.points.empty(),
          watchers<FeetWatcher>(subject, find_soles(subject))};
}

}  // namespace ossa::checks
