#include "ossa/perform/face/blink.h"

#include "ossa/base/math.h"

namespace ossa::perform {
namespace {

/// Each slot of time holds one blink or a pair, anywhere in it. So none depends on the last.
constexpr double slot_s = 4;
constexpr float pair_share = 0.14f, pair_gap_s = 0.34f;
/// Lids fall faster than they rise. They stay shut for long enough to be seen at 24 fps.
constexpr float closing_s = 0.07f, shut_s = 0.045f, opening_s = 0.15f;

/// The finaliser of SplitMix64.
std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

float lids(float since_s) {
  return ease(0, closing_s, since_s) * ease(opening_s, 0, since_s - closing_s - shut_s);
}

}  // namespace

float blink_at(std::uint64_t seed, double time_s) {
  constexpr double latest_s = 1e15;
  constexpr float margin_s = 0.4f, latest_start_s = slot_s - 1;
  if (!(std::abs(time_s) < latest_s)) return 0;
  const double slot = std::floor(time_s / slot_s);
  const std::uint64_t bits =
      scramble(scramble(seed + 1) + static_cast<std::uint64_t>(static_cast<std::int64_t>(slot)));
  const auto chance = [&](int shift) {
    return static_cast<float>((bits >> shift) & 0xFFFF) / 65536;
  };
  const float since_s =
      static_cast<float>(time_s - slot * slot_s) - std::lerp(margin_s, latest_start_s, chance(0));
  return lids(since_s) + (chance(16) < pair_share ? lids(since_s - pair_gap_s) : 0);
}

}  // namespace ossa::perform
