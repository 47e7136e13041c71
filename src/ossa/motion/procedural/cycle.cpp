#include "ossa/motion/procedural/cycle.h"

#include <vector>

namespace ossa {

Cycle::Cycle(float period, const std::vector<Key>& keys) : period_(period) {
  const int count = static_cast<int>(keys.size());
  const auto key = [&](int i) {
    const Key& own = keys[(i + count) % count];
    return Key{own.phase + period * std::floor(static_cast<float>(i) / count), own.value};
  };
  const auto slope_after = [&](int i) {
    return (key(i + 1).value - key(i).value) / (key(i + 1).phase - key(i).phase);
  };
  std::vector<float> phases, values;
  for (int i = 0; i <= count; ++i) {
    // The harmonic mean of the slopes on either side keeps each piece monotone.
    const float before = slope_after(i - 1), after = slope_after(i);
    const float tangent = before * after > 0 ? 2 * before * after / (before + after) : 0;
    phases.push_back(key(i).phase);
    values.insert(values.end(), {tangent, key(i).value, tangent});
  }
  curve_ = {Interpolation::cubic, std::move(phases), std::move(values)};
}

float Cycle::operator()(float phase) const {
  return sample_scalar(curve_,
                       phase - period_ * std::floor((phase - curve_.times.front()) / period_));
}

}  // namespace ossa
