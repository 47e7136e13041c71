#include "ossa/mocap/vision/look.h"

namespace ossa::mocap {
namespace {

/// A stretch of the line between two marks on the left side.
struct Part {
  Mark from, to;
  float start, end;
  float importance;
};

constexpr std::array<Part, Look::part_count> parts{{
    {Mark::left_shoulder, Mark::right_hip, 0.15f, 0.45f, 2},
    {Mark::left_shoulder, Mark::right_hip, 0.5f, 0.8f, 2},
    {Mark::left_shoulder, Mark::left_elbow, 0.1f, 0.7f, 0.7f},
    {Mark::left_elbow, Mark::left_wrist, 0.1f, 0.7f, 0.3f},
    {Mark::left_hip, Mark::left_knee, 0.1f, 0.6f, 2},
    {Mark::left_knee, Mark::left_ankle, 0.2f, 0.7f, 1},
}};

}  // namespace

Look look_of(const Figure& figure, const Picture& picture) {
  constexpr int samples = 5;
  Look look;
  for (int i = 0; i < Look::part_count; ++i) {
    const Part& part = parts[i];
    for (const bool left : {true, false}) {
      const Landmark& from = figure[left ? part.from : opposite(part.from)];
      const Landmark& to = figure[left ? part.to : opposite(part.to)];
      const float weight = std::max(from.confidence, to.confidence) / (2 * samples);
      for (int k = 0; k < samples; ++k) {
        const Vec2 at =
            mix(from.pixel, to.pixel, std::lerp(part.start, part.end, k / (samples - 1.0f)));
        if (!picture.holds(at)) continue;
        look.colors[i] += weight * picture.color(at, figure.region.side / 80);
        look.weights[i] += weight;
      }
    }
    look.colors[i] /= std::max(look.weights[i], 1e-6f);
  }
  return look;
}

float difference(const Look& a, const Look& b) {
  constexpr float unit_step = 0.12f;
  constexpr float brightness_share = 0.45f;  // Light changes brightness more than hue.
  float sum = 0, total = 1e-6f;
  for (int i = 0; i < Look::part_count; ++i) {
    const Vec3 step = a.colors[i] - b.colors[i];
    const float brightness = (step.r + step.g + step.b) / 3;
    const float weight = parts[i].importance * a.weights[i] * b.weights[i];
    sum += weight * std::hypot(length(step - brightness), brightness_share * brightness);
    total += weight;
  }
  return sum / total / unit_step;
}

void blend_into(Look& look, const Look& seen, float share) {
  for (int i = 0; i < Look::part_count; ++i) {
    const float weight = std::lerp(look.weights[i], seen.weights[i], share);
    if (weight > 0)
      look.colors[i] = mix(look.colors[i], seen.colors[i], share * seen.weights[i] / weight);
    look.weights[i] = weight;
  }
}

}  // namespace ossa::mocap
