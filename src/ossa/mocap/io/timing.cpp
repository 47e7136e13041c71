#include "ossa/mocap/io/timing.h"

#include <span>

#include "ossa/base/error.h"

namespace ossa::mocap {
namespace {

/// `near` is the nearer frame's, and `share` how far to go towards the other.
void blend(std::span<Landmark> near, std::span<const Landmark> far, float share) {
  for (std::size_t i = 0; i < near.size(); ++i) {
    if (near[i].confidence == 0 || far[i].confidence == 0) continue;
    near[i] = {mix(near[i].pixel, far[i].pixel, share), mix(near[i].point, far[i].point, share),
               std::min(near[i].confidence, far[i].confidence)};
  }
}

Sighting sighting_at(std::span<const Sighting> frames, double at) {
  constexpr double on_frame = 1e-3;
  const std::size_t nearest = std::min<std::size_t>(std::lround(at), frames.size() - 1);
  const double away = at - static_cast<double>(nearest);
  const std::size_t other = away < 0 ? nearest - 1 : nearest + 1;
  if (std::abs(away) < on_frame || other >= frames.size()) return frames[nearest];
  return sighting_between(frames[nearest], frames[other], std::abs(away));
}

}  // namespace

Sighting sighting_between(Sighting near, const Sighting& far, float share) {
  if (far.confidence == 0) return near;
  blend(near.marks, far.marks, share);
  for (std::size_t side = 0; side < near.hands.size(); ++side) {
    if (near.hands[side] && far.hands[side])
      blend(near.hands[side]->marks, far.hands[side]->marks, share);
  }
  return near;
}

void require_frame_rate(float fps) {
  constexpr float fastest = 2000;
  if (!(fps >= 1 && fps <= fastest)) fail("the frame rate must be from 1 to {}", fastest);
}

void require_frame_count(double frames) {
  constexpr double most = 432'000;  // An hour at 120 a second.
  if (frames < 1) fail("there are no frames");
  if (frames > most) fail("it spans {:.0f} frames, and the most is {}; split it", frames, most);
}

View resample(const View& view, float fps, float from_s, float to_s) {
  const double last_s = (static_cast<double>(view.frames.size()) - 1) / view.fps;
  if (from_s > last_s) fail("it ends at {:.2f} s, before the trim starts", last_s);
  const double count = std::floor((std::min<double>(to_s, last_s) - from_s) * fps + 1e-3) + 1;
  require_frame_count(count);
  View even = view;
  even.fps = fps;
  even.start_s += from_s;
  even.frames.resize(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < even.frames.size(); ++i) {
    even.frames[i] = sighting_at(view.frames, (from_s + static_cast<double>(i) / fps) * view.fps);
    even.frames[i].camera_shift *= view.fps / fps;
  }
  return even;
}

}  // namespace ossa::mocap
