#include "ossa/mocap/vision/timeline.h"

#include <utility>

#include "ossa/mocap/io/timing.h"

namespace ossa::mocap {
namespace {

/// How far a plain reading lies from the mean of it and the mirrored one.
struct Bias {
  Vec2 pixel{0};
  Vec3 point{0};
};

float sign_of(const TimedSighting& sighting) { return sighting.mirrored ? -1 : 1; }

/// Half the way from the line between both neighbours to this picture's reading; none unless the
/// three alternate. It includes the joint's acceleration, with a sign that alternates too.
std::optional<Bias> bias_at(std::span<const TimedSighting> all, std::size_t i, int mark) {
  if (i == 0 || i + 1 >= all.size()) return std::nullopt;
  const TimedSighting &before = all[i - 1], &now = all[i], &after = all[i + 1];
  if (before.mirrored == now.mirrored || after.mirrored == now.mirrored) return std::nullopt;
  if (before.seen.confidence * now.seen.confidence * after.seen.confidence == 0)
    return std::nullopt;
  const float share = (now.time_s - before.time_s) / (after.time_s - before.time_s);
  const Landmark &a = before.seen.marks[mark], &b = now.seen.marks[mark],
                 &c = after.seen.marks[mark];
  return Bias{sign_of(now) / 2 * (b.pixel - mix(a.pixel, c.pixel, share)),
              sign_of(now) / 2 * (b.point - mix(a.point, c.point, share))};
}

}  // namespace

void remove_mirror_bias(std::span<TimedSighting> sightings) {
  // In regions. Beyond it the readings are two different answers, such as swapped legs, and their
  // mean is neither.
  constexpr float gross = 0.035f;
  std::vector<std::optional<Bias>> biases(sightings.size());
  for (int mark = 0; mark < mark_count; ++mark) {
    for (std::size_t i = 0; i < sightings.size(); ++i) biases[i] = bias_at(sightings, i, mark);
    for (std::size_t i = 0; i < sightings.size(); ++i) {
      TimedSighting& now = sightings[i];
      Bias sum;
      float total = 0, largest = 0;
      for (std::size_t k = i == 0 ? 0 : i - 1; k <= i + 1 && k < sightings.size(); ++k) {
        if (!biases[k]) continue;
        const float weight = k == i ? 2 : 1;  // Which cancels the acceleration.
        sum = {sum.pixel + weight * biases[k]->pixel, sum.point + weight * biases[k]->point};
        total += weight;
        largest = std::max(largest, length(biases[k]->pixel));
      }
      if (total == 0 || now.seen.confidence == 0) continue;
      const float limit = gross * now.body_pixels;
      const float share = sign_of(now) / total * ease(1.3f * limit, 0.7f * limit, largest);
      Landmark& landmark = now.seen.marks[mark];
      landmark.pixel -= share * sum.pixel;
      landmark.point -= share * sum.point;
      landmark.confidence *= 1 - 0.6f * ease(0.7f * limit, 2 * limit, length(sum.pixel) / total);
    }
  }
}

std::vector<Sighting> at_even_steps(std::span<const TimedSighting> sightings, float fps,
                                    std::size_t count) {
  std::vector<Sighting> frames(count);
  std::size_t at = 0;
  Vec2 pan(0), last_pan(0);  // The sum of the shifts up to `at`, and up to the last frame.
  for (std::size_t i = 0; i < count; ++i) {
    const float time_s = i / fps;
    while (at + 1 < sightings.size() && sightings[at + 1].time_s <= time_s)
      pan += sightings[++at].seen.camera_shift;
    const TimedSighting &from = sightings[at],
                        &to = sightings[std::min(at + 1, sightings.size() - 1)];
    const float share =
        &from == &to ? 0 : std::max((time_s - from.time_s) / (to.time_s - from.time_s), 0.0f);
    constexpr float on_frame = 0.02f;  // Containers round their stamps to milliseconds.
    const auto& [near, far] = share < 0.5f ? std::tie(from, to) : std::tie(to, from);
    const float away = std::min(share, 1 - share);
    frames[i] = away < on_frame ? near.seen : sighting_between(near.seen, far.seen, away);
    const Vec2 now = pan + share * to.seen.camera_shift;
    frames[i].camera_shift = now - std::exchange(last_pan, now);
  }
  return frames;
}

}  // namespace ossa::mocap
