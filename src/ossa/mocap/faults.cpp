#include "ossa/mocap/faults.h"

namespace ossa::mocap {
namespace {

constexpr float bridged_s = 0.3f;  ///< A fault that lets up for no longer is one fault.

/// The models see a person in a crop of 256 pixels, and lose detail in any smaller.
constexpr float least_stature_px = 200;
/// Of the picture's longer side, a second. A phone on a stand stays far below it.
constexpr float fastest_camera = 0.01f;

bool is_found(const Sighting& seen) { return seen.confidence > 0; }

bool has_foot_outside(const View& view, const Sighting& seen) {
  return std::ranges::any_of(std::array{Mark::left_ankle, Mark::right_ankle}, [&](Mark ankle) {
    const Vec2 at = seen[ankle].pixel;
    return at.x < 0 || at.y < 0 || at.x > view.width || at.y > view.height;
  });
}

/// From the longer side's trunk and leg, which bending does not shorten. Zero if they are not
/// given.
float stature_px(const Sighting& seen) {
  constexpr float shoulder_to_ankle = 0.78f;  // Of stature.
  float longest = 0;
  for (const Mark shoulder : {Mark::left_shoulder, Mark::right_shoulder}) {
    const bool is_left = shoulder == Mark::left_shoulder;
    const Landmark* above = &seen[shoulder];
    float sum = 0;
    for (const Mark left : {Mark::left_hip, Mark::left_knee, Mark::left_ankle}) {
      const Landmark& below = seen[is_left ? left : opposite(left)];
      if (above->confidence * below.confidence == 0) return 0;
      sum += distance(above->pixel, below.pixel);
      above = &below;
    }
    longest = std::max(longest, sum);
  }
  return longest / shoulder_to_ankle;
}

class FaultFinder {
 public:
  explicit FaultFinder(const View& view) : view_(view) {}

  /// Adds each span of at least `shortest_s` on whose frames the fault shows.
  template <class Shows>
  void find(const char* reason, float shortest_s, const Shows& shows) {
    const std::vector<Sighting>& frames = view_.frames;
    const float bridged = bridged_s * view_.fps + 1;
    for (std::size_t first = 0; first < frames.size(); ++first) {
      if (!shows(frames[first])) continue;
      std::size_t last = first, count = 1;
      for (std::size_t next = first + 1; next < frames.size() && next - last <= bridged; ++next) {
        if (!shows(frames[next])) continue;
        last = next;
        ++count;
      }
      if (count >= shortest_s * view_.fps) {
        faults.push_back({{time_of(first), time_of(last + 1)}, reason});
      }
      first = last;
    }
  }

  std::vector<Doubt> faults;

 private:
  float time_of(std::size_t frame) const { return view_.start_s + frame / view_.fps; }

  const View& view_;
};

}  // namespace

std::vector<Doubt> filming_faults(const View& view) {
  FaultFinder finder(view);
  finder.find("lost track; keep the performer lit, unhidden and in the frame", 0.2f,
              std::not_fn(is_found));
  if (view.depth == Depth::world) return std::move(finder.faults);

  finder.find("feet out of frame; step back until the floor around them shows", 0.2f,
              [&](const Sighting& seen) { return is_found(seen) && has_foot_outside(view, seen); });
  finder.find("person too small; come closer, or film at a higher resolution", 0.5f,
              [](const Sighting& seen) {
                const float stature = is_found(seen) ? stature_px(seen) : 0;
                return stature > 0 && stature < least_stature_px;
              });
  const float fastest_px = fastest_camera * std::max(view.width, view.height) / view.fps;
  finder.find("moving camera; rest the phone on something", 0.3f,
              [&](const Sighting& seen) { return length(seen.camera_shift) > fastest_px; });
  std::ranges::stable_sort(finder.faults, {}, [](const Doubt& it) { return it.time.start_s; });
  return std::move(finder.faults);
}

}  // namespace ossa::mocap
