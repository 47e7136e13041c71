#pragma once

#include <array>
#include <string_view>

#include "ossa/base/math.h"

namespace ossa::corpus {

enum class Pattern { plain, stripes, pinstripes, checks, plaid, dots, mottled };
inline constexpr std::array<std::string_view, 7> pattern_names{
    "plain", "stripes", "pinstripes", "checks", "plaid", "dots", "mottled"};
constexpr const auto& names_of(Pattern) { return pattern_names; }

/// Two linear colours in a pattern that fills space, so that a surface needs no UVs.
struct Dye {
  Pattern pattern = Pattern::plain;
  Vec3 color{0.5f};
  Vec3 accent{0.5f};
  float period_m = 0.1f;
};

/// Stripes lie across Y, so for a floor give (x, z, 0).
Vec3 color_at(const Dye& dye, Vec3 point);

}  // namespace ossa::corpus
