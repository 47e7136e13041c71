#include "ossa/mocap/vision/sound_match.h"

#include <bit>
#include <complex>

#include <unsupported/Eigen/FFT>

#include "ossa/media/video_reader.h"
#include "ossa/mocap/vision/track.h"

namespace ossa::mocap {
namespace {

using Spectrum = std::vector<std::complex<float>>;

/// The sound is faded in and out, or the cuts at its ends would match those of any other.
Spectrum spectrum_of(std::span<const float> sound, std::size_t size, float fade) {
  std::vector<float> padded(size);
  for (std::size_t i = 0; i < sound.size(); ++i)
    padded[i] = sound[i] * ease(0, fade, std::min(i, sound.size() - 1 - i));
  Spectrum spectrum;
  Eigen::FFT<float>().fwd(spectrum, padded);
  return spectrum;
}

}  // namespace

// Cross-correlation with the phase transform (Knapp and Carter, 1976): every frequency counts
// alike, so different microphones and a room's boom hardly matter.
std::optional<float> match_sounds(std::span<const float> first, std::span<const float> other,
                                  int samples_per_s) {
  if (std::min(first.size(), other.size()) < samples_per_s / 4) return std::nullopt;
  const std::int64_t size = std::bit_ceil(first.size() + other.size());
  Spectrum cross = spectrum_of(first, size, 0.1f * samples_per_s);
  const Spectrum second = spectrum_of(other, size, 0.1f * samples_per_s);
  double mean = 0;
  for (std::int64_t i = 0; i < size; ++i) mean += std::abs(cross[i] *= std::conj(second[i])) / size;
  if (!(mean > 0)) return std::nullopt;
  // Frequencies that are all but empty hold only the codec's noise, and stay faint.
  for (std::complex<float>& bin : cross) bin /= std::abs(bin) + 0.01f * static_cast<float>(mean);
  std::vector<float> match;
  Eigen::FFT<float>().inv(match, cross);

  const auto strength = [&](std::int64_t lag) { return std::abs(match[(lag + size) % size]); };
  const std::int64_t earliest = 1 - std::ssize(other), end = std::ssize(first);
  std::int64_t best = 0;
  for (std::int64_t lag = earliest; lag < end; ++lag) {
    if (strength(lag) > strength(best)) best = lag;
  }
  const int echoes = samples_per_s / 10;
  float runner_up = 0;
  for (std::int64_t lag = earliest; lag < end; ++lag) {
    if (std::abs(lag - best) > echoes) runner_up = std::max(runner_up, strength(lag));
  }
  if (!(strength(best) > 2 * runner_up)) return std::nullopt;
  return static_cast<float>(best) / samples_per_s;
}

std::optional<float> sound_offset(const Path& first, const Path& other) {
  constexpr int samples_per_s = 8000;
  constexpr float longest_s = 120;  // Over longer, two phones' clocks drift apart.
  return match_sounds(read_sound(first, samples_per_s, longest_s),
                      read_sound(other, samples_per_s, longest_s), samples_per_s);
}

}  // namespace ossa::mocap
