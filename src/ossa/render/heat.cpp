#include "ossa/render/heat.h"

#include <array>

#include "ossa/media/bitmap.h"

namespace ossa {
namespace {

/// Blue to red, as riggers know it from painting weights.
constexpr std::array<Pixel, 5> ramp{{{84, 118, 190, 255},
                                     {72, 184, 176, 255},
                                     {244, 226, 84, 255},
                                     {244, 136, 40, 255},
                                     {204, 24, 36, 255}}};
constexpr Pixel unmeasured{170, 170, 170, 255};

}  // namespace

Heat steady_heat(HeatScale scale, std::vector<float> values) {
  return {std::move(scale), [values = std::move(values)](auto, auto) { return values; }};
}

Vec3 heat_color(float level) {
  if (std::isnan(level)) return to_linear(unmeasured);
  const float place = std::clamp(level, 0.0f, 1.0f) * (ramp.size() - 1);
  const std::size_t below = std::min<std::size_t>(place, ramp.size() - 2);
  return mix(to_linear(ramp[below]), to_linear(ramp[below + 1]), place - below);
}

}  // namespace ossa
