#pragma once

#include "ossa/base/math.h"

namespace ossa::perform {

/// A value on a critically damped spring: it and its rate stay continuous when the goal jumps.
template <class T>
struct Damped {
  T value{0};
  T rate{0};

  /// It trails a moving goal by `lag_s`.
  void follow(T goal, float lag_s, float elapsed_s) {
    constexpr float settled = 1e-12f;  // Ends the decay before it reaches denormal numbers.
    const T gap = value - goal;
    if (glm::dot(gap, gap) + glm::dot(rate, rate) < settled) {
      *this = {goal};
      return;
    }
    const float stiffness = 2 / lag_s;
    const T drift = rate + gap * stiffness;
    const float decay = std::exp(-stiffness * elapsed_s);
    value = goal + (gap + drift * elapsed_s) * decay;
    rate = (rate - drift * (stiffness * elapsed_s)) * decay;
  }
};

/// A weight that eases between 0 and 1 in a fixed time.
struct Fade {
  float level = 0;

  void follow(bool on, float fade_s, float elapsed_s) {
    level = std::clamp(level + (on ? elapsed_s : -elapsed_s) / fade_s, 0.0f, 1.0f);
  }
  float weight() const { return ease(0, 1, level); }
};

/// The larger of two values, with the corner rounded where they are within `width`.
inline float smooth_max(float a, float b, float width) {
  return std::max(a, b) + square(std::max(width - std::abs(a - b), 0.0f)) / (4 * width);
}

/// Part of a turn of well under 180 degrees. Its speed is not quite even, and it needs no sine.
inline Quat part_of(Quat turn, float share) {
  return normalize(Quat() * (1 - share) + turn * share);
}

}  // namespace ossa::perform
