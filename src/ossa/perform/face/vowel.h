#pragma once

#include <array>
#include <string_view>

namespace ossa::perform {

/// The five shapes of a speaking mouth, as in "father", "see", "boot", "bed" and "law".
enum class Vowel { aa, ih, ou, ee, oh };

inline constexpr int vowel_count = 5;
/// As VRM 1.0 and profiles spell them.
inline constexpr std::array<std::string_view, vowel_count> vowel_names{"aa", "ih", "ou", "ee",
                                                                       "oh"};

/// The weight of each Vowel. They add up to at most 1, and all zero is a closed mouth.
using MouthShape = std::array<float, vowel_count>;

/// How far the jaw has dropped, from 0 to 1.
constexpr float openness(const MouthShape& mouth) {
  constexpr MouthShape drop{1, 0.25f, 0.3f, 0.55f, 0.7f};
  float sum = 0;
  for (int i = 0; i < vowel_count; ++i) sum += drop[i] * mouth[i];
  return sum;
}

}  // namespace ossa::perform
