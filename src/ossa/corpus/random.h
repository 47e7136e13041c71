#pragma once

#include <cstdint>
#include <string_view>

#include "ossa/base/math.h"

namespace ossa::corpus {

/// Numbers that follow from a seed, a purpose and a row's id, and from nothing that was drawn for
/// any other row. It is SplitMix64 (Steele, Lea and Flood 2014), and costs nothing to make.
///
/// The order in which C++ evaluates a call's arguments is open, so draw in separate statements or
/// within braces.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view purpose, std::uint64_t id) : state_(seed) {
    for (const char letter : purpose) state_ = bits() ^ static_cast<unsigned char>(letter);
    state_ = bits() ^ id;
    state_ = bits();
  }

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// Evenly in [0, 1).
  float unit() { return static_cast<float>(bits() >> 40) * 0x1p-24f; }
  float between(float low, float high) { return low + (high - low) * unit(); }
  /// Evenly in the logarithm, for sizes and strengths.
  float scale_between(float low, float high) { return low * std::pow(high / low, unit()); }
  std::size_t below(std::size_t count) { return bits() % count; }
  bool chance(float share) { return unit() < share; }

  /// Mean 0 and deviation 1.
  float normal() {
    const float radius = std::sqrt(-2 * std::log(1 - unit()));
    return radius * std::cos(2 * pi * unit());
  }

 private:
  std::uint64_t state_;
};

}  // namespace ossa::corpus
