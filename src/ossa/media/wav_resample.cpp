#include <numeric>

#include "ossa/base/math.h"
#include "ossa/media/wav.h"

namespace ossa {
namespace {

/// Zero crossings of the filter on each side of its middle, and table entries between two.
constexpr int lobes = 16, steps = 256;

/// Half of a sinc under a Hann window.
std::vector<float> filter_table() {
  std::vector<float> table(lobes * steps + 2);
  table[0] = 1;
  for (int i = 1; i < lobes * steps; ++i) {
    const float x = pi * static_cast<float>(i) / steps;
    table[i] = std::sin(x) / x * square(std::cos(x / (2 * lobes)));
  }
  return table;
}

std::vector<float> mix_down(const Sound& sound) {
  std::vector<float> mono(sound.frames());
  for (std::size_t i = 0; i < mono.size(); ++i) {
    const float* frame = &sound.samples[i * sound.channels];
    mono[i] = std::accumulate(frame, frame + sound.channels, 0.0f) / sound.channels;
  }
  return mono;
}

}  // namespace

Sound to_mono(const Sound& sound, int rate_hz) {
  std::vector<float> mono = mix_down(sound);
  if (rate_hz == sound.rate_hz || mono.empty()) return {rate_hz, 1, std::move(mono)};

  static const std::vector<float> table = filter_table();
  const double stride = static_cast<double>(sound.rate_hz) / rate_hz;
  const double cutoff = std::min(1.0, 1 / stride);  // as a share of the source's highest frequency
  const double reach = lobes / cutoff;
  std::vector<float> samples(std::llround(sound.duration_s() * rate_hz));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double centre = static_cast<double>(i) * stride;
    const auto end = std::min(mono.size(), static_cast<std::size_t>(centre + reach) + 1);
    float sum = 0;
    for (auto k = static_cast<std::size_t>(std::ceil(std::max(centre - reach, 0.0))); k < end;
         ++k) {
      const auto at =
          static_cast<float>(std::abs(static_cast<double>(k) - centre) * cutoff * steps);
      const int entry = static_cast<int>(at);
      sum += mono[k] * (table[entry] + (table[entry + 1] - table[entry]) * (at - entry));
    }
    samples[i] = sum * static_cast<float>(cutoff);
  }
  return {rate_hz, 1, std::move(samples)};
}

}  // namespace ossa
