#include "ossa/corpus/pattern.h"

#include "ossa/corpus/random.h"

namespace ossa::corpus {
namespace {

/// 1 on a share of each period, with edges soft enough not to flicker.
float band(float at, float share) {
  constexpr float edge = 0.04f;
  return ease(share / 2 + edge, share / 2 - edge, std::abs(at - std::round(at)));
}

float value_noise(Vec3 at) {
  const Vec3 cell = floor(at);
  const Vec3 near = smoothstep(Vec3(0), Vec3(1), at - cell);
  float sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 step(corner & 1, corner >> 1 & 1, corner >> 2);
    const glm::u64vec3 place(glm::i64vec3(cell + step));
    const Vec3 share = mix(1.0f - near, near, step);
    sum += share.x * share.y * share.z * Random(place.x, "", place.y << 32 ^ place.z).unit();
  }
  return sum;
}

float accent_share(Pattern pattern, Vec3 at) {
  switch (pattern) {
    case Pattern::plain:
      return 0;
    case Pattern::stripes:
      return band(at.y, 0.45f);
    case Pattern::pinstripes:
      return band(at.x, 0.2f);
    case Pattern::checks:
      return std::abs(band(at.x, 0.5f) - band(at.y, 0.5f));
    case Pattern::plaid:
      return (band(at.x, 0.35f) + band(at.y, 0.35f)) / 2;
    case Pattern::dots:
      return ease(0.32f, 0.26f, length(Vec2(at - round(at))));
    case Pattern::mottled:
      return ease(0.4f, 0.6f, value_noise(at));
  }
  return 0;
}

}  // namespace

Vec3 color_at(const Dye& dye, Vec3 point) {
  return mix(dye.color, dye.accent, accent_share(dye.pattern, point / dye.period_m));
}

}  // namespace ossa::corpus
