#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ossa/check/subject.h"

namespace ossa::checks {

// Every clip is sampled and skinned once, however many checks watch it.

/// The frames of one clip, at its own rate.
struct PlayedClip {
  const Clip& clip;
  int index = 0;  ///< In the scene.
  int frames = 1;
  float start_s = 0;
  float step_s = 0;

  float time_s(int frame) const { return start_s + step_s * static_cast<float>(frame); }
  /// At least one.
  int frames_in(float seconds) const { return std::max<int>(1, std::lround(seconds / step_s)); }
  /// The place, on that frame of this clip.
  Place on_frame(int frame, Place place) const;
};

std::vector<int> chosen_clips(const Scene& scene, const CheckOptions& options);
PlayedClip frames_of(const Scene& scene, int clip);

/// Where a node is on one frame, for a fault that is found after the frames have gone by.
std::optional<Vec3> position_on(const Subject& subject, const PlayedClip& played, NodeIndex node,
                                int frame);

struct PosedFrame {
  int index = 0;
  std::span<const Transform> local;  ///< Of each node.
  std::span<const Transform> world;
  std::span<const Vec3> points;  ///< Of each vertex; empty unless some check needs the skin.
};

struct ClipFindings {
  std::size_t samples = 0;  ///< With none, the clip is unchecked.
  std::vector<Place> places;
  std::vector<float> series;
  std::string note;
};

/// One check of one clip.
class ClipWatcher {
 public:
  virtual ~ClipWatcher() = default;
  /// Called once for each frame, in any order, from any thread: it may write only that frame's
  /// records.
  virtual void see(const PosedFrame& frame) = 0;
  /// Called once, after all frames.
  virtual ClipFindings judge() = 0;
};

struct MotionCheck {
  CheckResult result;  ///< Receives what is found.
  bool needs_skin = false;
  /// Empty if there is nothing to look at.
  std::function<std::unique_ptr<ClipWatcher>(const PlayedClip&)> watch;
};

/// Makes a `Watcher(subject, played, shared)` for each clip.
template <class Watcher, class Shared>
auto watchers(const Subject& subject, Shared shared) {
  return [&subject, shared = std::move(shared)](const PlayedClip& played) {
    return std::make_unique<Watcher>(subject, played, shared);
  };
}

/// Shows every frame of the clips to every check, and adds the findings to their results.
void play_clips(const Subject& subject, std::span<const int> clips, std::span<MotionCheck> checks);

/// The first frame on which a series is highest.
inline int peak_of(std::span<const float> series) {
  return static_cast<int>(std::ranges::max_element(series) - series.begin());
}

}  // namespace ossa::checks
