#include "ossa/perform/face/voice.h"

#include <array>
#include <complex>
#include <numeric>

#include "ossa/base/math.h"
#include "ossa/base/parallel.h"

namespace ossa::perform {
namespace {

/// Vowels are told apart below 4 kHz, and most of a hiss lies above.
constexpr int rate_hz = 8000;
/// Three periods of a deep voice. The rest of the transform is room for the longest lag.
constexpr int window_size = 320, size = 512;
constexpr float bin_hz = static_cast<float>(rate_hz) / size;
constexpr float lowest_pitch_hz = 65, highest_pitch_hz = 500;
/// Below lie rumble and hum, and above the edge of the resampler's filter.
constexpr float lowest_hz = 150, highest_hz = 3750;
constexpr float silence_db = -80;

using Signal = std::array<float, size>;

/// The size of each frequency in a signal, by a radix-2 transform.
Signal magnitudes(const Signal& signal) {
  using Complex = std::complex<float>;
  static const auto roots = [] {
    std::array<Complex, size / 2> all;
    for (int i = 0; i < size / 2; ++i) all[i] = std::polar(1.0f, -2 * pi * i / size);
    return all;
  }();
  std::array<Complex, size> bins;
  std::ranges::copy(signal, bins.begin());
  for (int half = size / 2; half > 0; half /= 2) {
    for (int start = 0; start < size; start += 2 * half) {
      for (int i = 0, root = 0; i < half; ++i, root += size / 2 / half) {
        const Complex a = bins[start + i], b = bins[start + i + half];
        bins[start + i] = a + b;
        bins[start + i + half] = (a - b) * roots[root];
      }
    }
  }
  Signal result;
  for (int i = 0, reversed = 0; i < size; ++i) {
    result[reversed] = std::sqrt(std::norm(bins[i]));
    int bit = size / 2;
    for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
    reversed |= bit;
  }
  return result;
}

/// The autocorrelation, of a spectrum that is flattened so that no one formant passes for a pitch.
Signal self_likeness(Signal spectrum, float power) {
  for (float& value : spectrum) value = std::pow(value, power);
  // A transform's magnitude has lost its sign. An offset in bin 0 lifts every lag above zero.
  const float total = std::accumulate(spectrum.begin(), spectrum.end(), 0.0f);
  spectrum[0] += total;
  Signal likeness = magnitudes(spectrum);
  for (float& value : likeness) value = value / total - 1;
  return likeness;
}

const Signal& window() {
  static const Signal hann = [] {
    Signal all{};
    for (int i = 0; i < window_size; ++i) all[i] = square(std::sin(pi * (i + 0.5f) / window_size));
    return all;
  }();
  return hann;
}

/// Boersma, "Accurate short-term analysis of the fundamental frequency and the harmonics-to-noise
/// ratio of a sampled sound", 1993: the window's own likeness is divided out.
void find_pitch(const Signal& spectrum, VoiceFrame& frame) {
  constexpr float flattening = 1.3f, octave_cost = 0.06f;
  static const Signal of_window = self_likeness(magnitudes(window()), 2);
  const Signal likeness = self_likeness(spectrum, flattening);
  float best = -infinity;
  for (auto lag = static_cast<int>(rate_hz / highest_pitch_hz); lag < rate_hz / lowest_pitch_hz;
       ++lag) {
    const float before = likeness[lag - 1], own = likeness[lag], after = likeness[lag + 1];
    if (own <= before || own < after) continue;
    // A period that ends between two samples would otherwise lose to its double.
    const float shift = (after - before) / (2 * (2 * own - before - after));
    const float strength = (own + shift * (after - before) / 4) / of_window[lag];
    const float score = strength - octave_cost * std::log2(static_cast<float>(lag));
    if (score <= best) continue;
    best = score;
    frame.pitch_hz = rate_hz / (static_cast<float>(lag) + shift);
    frame.voicing = ease(0.25f, 0.5f, strength);
  }
}

std::vector<Harmonic> find_harmonics(const Signal& spectrum, float spacing_hz) {
  std::vector<Harmonic> harmonics;
  const auto bin_at = [&](float number) {
    return spectrum.begin() + static_cast<int>(number * spacing_hz / bin_hz) + 1;
  };
  for (int n = static_cast<int>(lowest_hz / spacing_hz) + 1; n * spacing_hz < highest_hz; ++n) {
    const auto peak = std::max_element(bin_at(n - 0.5f), bin_at(n + 0.5f));
    harmonics.push_back(
        {static_cast<float>(peak - spectrum.begin()) * bin_hz, 20 * std::log10(*peak + 1e-10f)});
  }
  return harmonics;
}

VoiceFrame analyse_frame(std::span<const float> samples, std::ptrdiff_t centre) {
  constexpr float unvoiced_spacing_hz = 160;
  Signal signal{};
  for (int i = 0; i < window_size; ++i) {
    signal[i] = samples[std::clamp<std::ptrdiff_t>(centre - window_size / 2 + i, 0,
                                                   std::ssize(samples) - 1)];
  }
  const float mean = std::accumulate(signal.begin(), signal.end(), 0.0f) / window_size;
  for (int i = 0; i < window_size; ++i) signal[i] = (signal[i] - mean) * window()[i];
  const Signal spectrum = magnitudes(signal);

  constexpr float window_power = 0.375f * window_size;
  float power = 1e-12f;
  for (auto bin = static_cast<int>(lowest_hz / bin_hz); bin < size / 2; ++bin) {
    power += 2 * square(spectrum[bin]) / (size * window_power);
  }
  VoiceFrame frame{.level_db = 10 * std::log10(power)};
  if (frame.level_db < silence_db) return frame;
  find_pitch(spectrum, frame);
  frame.harmonics =
      find_harmonics(spectrum, frame.voicing > 0 ? frame.pitch_hz : unvoiced_spacing_hz);
  return frame;
}

}  // namespace

std::vector<VoiceFrame> analyse_voice(const Sound& speech, float frames_per_s) {
  Sound mono = to_mono(speech, speech.rate_hz);
  if (mono.samples.empty()) return {};
  // An offset from zero would be heard as a click at each end.
  const double offset = std::accumulate(mono.samples.begin(), mono.samples.end(), 0.0) /
                        static_cast<double>(mono.samples.size());
  for (float& sample : mono.samples) sample -= static_cast<float>(offset);
  mono = to_mono(mono, rate_hz);
  if (mono.samples.empty()) return {};
  std::vector<VoiceFrame> frames(static_cast<std::size_t>(mono.duration_s() * frames_per_s) + 1);
  parallel_for(frames.size(), [&](std::size_t i) {
    frames[i] =
        analyse_frame(mono.samples, std::llround(static_cast<double>(i) * rate_hz / frames_per_s));
  });
  return frames;
}

}  // namespace ossa::perform
