#include "ossa/mocap/solve/footage.h"

#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {
namespace {

/// Inverts OpenCV's lens model by fixed-point iteration.
Vec2 undistort(Vec2 seen, const std::array<float, 5>& distortion) {
  const auto [k1, k2, p1, p2, k3] = distortion;
  Vec2 p = seen;
  for (int i = 0; i < 8; ++i) {
    const float r2 = dot(p, p);
    const Vec2 tangential(2 * p1 * p.x * p.y + p2 * (r2 + 2 * p.x * p.x),
                          p1 * (r2 + 2 * p.y * p.y) + 2 * p2 * p.x * p.y);
    p = (seen - tangential) / std::max(1 + r2 * (k1 + r2 * (k2 + r2 * k3)), 0.1f);
  }
  return p;
}

void prepare_mark(const View& view, Landmark& mark) {
  constexpr float furthest_pixel = 1e5f, furthest_m = 1e4f, sure = 0.9f;
  if (!(length(mark.pixel) < furthest_pixel && length(mark.point) < furthest_m &&
        mark.confidence > 0)) {
    mark = {};
    return;
  }
  mark.confidence = std::min(mark.confidence, 1.0f);
  if (view.depth == Depth::world) return;
  // Estimators invent what is out of the picture, and are seldom sure of it.
  const bool inside = all(greaterThanEqual(mark.pixel, Vec2(0))) &&
                      all(lessThanEqual(mark.pixel, Vec2(view.width, view.height)));
  if (!inside && mark.confidence < sure) mark.confidence = 0;
  mark.point *= Vec3(1, -1, -1);
  mark.pixel -= optical_centre(view);
  if (const std::optional<Calibration>& lens = view.calibration) {
    mark.pixel = lens->focal.x * undistort(mark.pixel / lens->focal, lens->distortion);
  }
}

Landmark between(const Landmark& a, const Landmark& b, float share) {
  return {mix(a.pixel, b.pixel, share), mix(a.point, b.point, share),
          std::min(a.confidence, b.confidence)};
}

Landmark median_of(std::span<const Landmark> marks) {
  const auto middle = [&](auto coordinate) {
    std::array<float, 16> values{};
    const auto end = std::ranges::transform(marks, values.begin(), coordinate).out;
    std::sort(values.begin(), end);
    return (values[(marks.size() - 1) / 2] + values[marks.size() / 2]) / 2;
  };
  Landmark median{.confidence = 1};
  for (int k = 0; k < 3; ++k) {
    if (k < 2) median.pixel[k] = middle([&](const Landmark& it) { return it.pixel[k]; });
    median.point[k] = middle([&](const Landmark& it) { return it.point[k]; });
  }
  return median;
}

}  // namespace

Vec2 optical_centre(const View& view) {
  return view.calibration ? view.calibration->centre : Vec2(view.width, view.height) / 2.0f;
}

Footage prepare_footage(const View& view) {
  Footage footage{.depth = view.depth, .fps = view.fps, .frames = view.frames};
  for (Sighting& seen : footage.frames) {
    if (!std::isfinite(seen.camera_shift.x + seen.camera_shift.y)) seen.camera_shift = {};
    if (!(seen.confidence > 0)) seen = {.camera_shift = seen.camera_shift};
    for (Landmark& mark : seen.marks) prepare_mark(view, mark);
    for (std::optional<HandSighting>& hand : seen.hands) {
      if (!hand) continue;
      for (Landmark& mark : hand->marks) prepare_mark(view, mark);
      const float span_m = distance(hand->marks[0].point, hand->marks[9].point);
      if (!(span_m > 0.01f && hand->confidence > 0)) hand.reset();
    }
  }
  undo_swaps(footage);
  return footage;
}

void measure_noise(Footage& footage) {
  // A third difference of white noise has 20 times its variance, and of motion very little.
  constexpr float median_per_sigma = 0.6745f * 4.472f;
  std::vector<float> pixels;
  std::array<std::vector<float>, 3> points;
  for (std::size_t f = 3; f < footage.frames.size(); ++f) {
    for (const Mark mark : limb_marks) {
      Landmark jerk{.confidence = 1};
      for (int back = 0; back < 4; ++back) {
        const Landmark& seen = footage.frames[f - back][mark];
        const float gain = std::array{1.0f, -3.0f, 3.0f, -1.0f}[back];
        jerk = {jerk.pixel + gain * seen.pixel, jerk.point + gain * seen.point,
                std::min(jerk.confidence, seen.confidence)};
      }
      if (jerk.confidence < seen_weight) continue;
      for (int k = 0; k < 3; ++k) {
        if (k < 2) pixels.push_back(std::abs(jerk.pixel[k]) * footage.metres_per_pixel[f]);
        points[k].push_back(std::abs(jerk.point[k]));
      }
    }
  }
  footage.pixel_noise_m = percentile(pixels, 0.5f) / median_per_sigma;
  for (int k = 0; k < 3; ++k) {
    footage.point_noise_m[k] = percentile(points[k], 0.5f) / median_per_sigma;
  }
}

std::vector<Sighting> steadied(const Footage& footage) {
  const int count = static_cast<int>(footage.frames.size());
  const int radius = std::min(static_cast<int>(footage.fps / 14), 7);
  const int longest_gap = frames_in(0.5f, footage.fps);
  std::vector<Sighting> steady(count);
  std::vector<Landmark> near;
  for (int m = 0; m < mark_count; ++m) {
    const auto is_seen = [&](int f) {
      return footage.frames[f].marks[m].confidence >= seen_weight / 2;
    };
    int last = none;
    for (int f = 0; f < count; ++f) {
      if (!is_seen(f)) continue;
      near.clear();
      for (int g = std::max(f - radius, 0); g <= std::min(f + radius, count - 1); ++g) {
        if (is_seen(g)) near.push_back(footage.frames[g].marks[m]);
      }
      steady[f].marks[m] = median_of(near);
      for (int g = last + 1; last != none && f - last <= longest_gap && g < f; ++g) {
        const float share = static_cast<float>(g - last) / (f - last);
        steady[g].marks[m] = between(steady[last].marks[m], steady[f].marks[m], share);
      }
      last = f;
    }
  }
  return steady;
}

std::vector<Sighting> retimed(const Footage& footage, float offset_s, int count) {
  const int own_count = static_cast<int>(footage.frames.size());
  std::vector<Sighting> frames(count);
  for (int f = 0; f < count; ++f) {
    const float at = f - offset_s * footage.fps;
    if (!(at > -0.5f && at < own_count - 0.5f)) continue;
    frames[f] = footage.frames[std::lround(at)];
    const int before = static_cast<int>(std::floor(at));
    if (before < 0 || before + 1 >= own_count) continue;
    for (int m = 0; m < mark_count; ++m) {
      const Landmark mark = between(footage.frames[before].marks[m],
                                    footage.frames[before + 1].marks[m], at - before);
      if (mark.confidence > 0) frames[f].marks[m] = mark;
    }
  }
  return frames;
}

std::vector<float> running_median(std::span<const float> values, int radius) {
  const int count = static_cast<int>(values.size());
  std::vector<float> medians(count), near;
  int last = none;
  for (int f = 0; f < count; ++f) {
    if (std::isnan(values[f])) continue;
    const auto first = values.begin() + std::max(f - radius, 0);
    near.assign(first, values.begin() + std::min(f + radius + 1, count));
    std::erase_if(near, [](float value) { return std::isnan(value); });
    medians[f] = percentile(near, 0.5f);
    for (int g = last + 1; g < f; ++g) {
      const float share = static_cast<float>(g - last) / (f - last);
      medians[g] = last == none ? medians[f] : std::lerp(medians[last], medians[f], share);
    }
    last = f;
  }
  if (last != none) std::fill(medians.begin() + last, medians.end(), float{medians[last]});
  return medians;
}

}  // namespace ossa::mocap::solver
