#include "ossa/perform/face/vowel_match.h"

#include "ossa/base/math.h"
#include "ossa/motion/signal.h"

namespace ossa::perform {
namespace {

struct Template {
  Vowel shape;
  std::array<float, 3> formants_hz;  ///< Of a man.
};

/// Several for each shape, since languages and neighbouring sounds move a vowel about.
constexpr std::array<Template, 19> templates{{
    {Vowel::aa, {730, 1100, 2500}}, {Vowel::aa, {750, 1300, 2500}}, {Vowel::aa, {650, 1250, 2450}},
    {Vowel::aa, {720, 1550, 2450}}, {Vowel::ih, {270, 2250, 2950}}, {Vowel::ih, {290, 2050, 2650}},
    {Vowel::ih, {320, 2200, 2800}}, {Vowel::ou, {280, 600, 2300}},  {Vowel::ou, {310, 720, 2300}},
    {Vowel::ou, {320, 900, 2300}},  {Vowel::ou, {320, 1250, 2250}}, {Vowel::ee, {400, 2050, 2600}},
    {Vowel::ee, {460, 1950, 2550}}, {Vowel::ee, {530, 1820, 2500}}, {Vowel::ee, {450, 1750, 2500}},
    {Vowel::ee, {580, 1700, 2450}}, {Vowel::oh, {450, 800, 2450}},  {Vowel::oh, {550, 880, 2450}},
    {Vowel::oh, {480, 1000, 2400}},
}};

/// Envelopes are compared up to here, on a man's scale, and are tabled at this step.
constexpr int top_hz = 3000, step_hz = 10;
/// Whatever lies further under the peak is the room rather than the voice.
constexpr float depth_db = 50;

using Envelope = std::array<float, top_hz / step_hz>;

/// A row of resonators on a source that falls 6 dB an octave. They are wider than a real mouth's,
/// so that a near miss still fits. Those above the third are a plain tube's.
Envelope envelope_of(const Template& vowel) {
  constexpr std::array<float, 8> widths_hz{120, 160, 230, 390, 650, 650, 650, 650};
  Envelope envelope;
  for (std::size_t i = 0; i < envelope.size(); ++i) {
    const float hz = (static_cast<float>(i) + 0.5f) * step_hz;
    float gain = 1 / hz;
    for (std::size_t n = 0; n < widths_hz.size(); ++n) {
      const float formant = n < 3 ? vowel.formants_hz[n] : 1000 * static_cast<float>(n) + 500;
      gain *= square(formant) / std::hypot(square(formant) - square(hz), widths_hz[n] * hz);
    }
    envelope[i] = 20 * std::log10(gain);
  }
  return envelope;
}

/// A harmonic as the comparison needs it.
struct Sample {
  int entry;  ///< Of an envelope.
  float level_db;
  float weight;   ///< They add up to 1.
  float octaves;  ///< From their weighted mean.
};

std::vector<Sample> samples_of(const VoiceFrame& frame, float scale) {
  constexpr float knee_hz = 300;  // hearing is even in frequency below, and in octaves above
  std::vector<Sample> samples;
  float total = 0, mean_octaves = 0, peak_db = -infinity;
  for (const auto& [hz, level_db] : frame.harmonics) {
    if (hz / scale >= top_hz - 1) break;
    const float heard = hz / scale + knee_hz;
    const Sample& added = samples.emplace_back(Sample{
        static_cast<int>(hz / scale / step_hz), level_db, 1 / square(heard), std::log2(heard)});
    total += added.weight;
    mean_octaves += added.weight * added.octaves;
    peak_db = std::max(peak_db, level_db);
  }
  for (Sample& sample : samples) {
    sample.level_db = std::max(sample.level_db - peak_db, -depth_db);
    sample.weight /= total;
    sample.octaves -= mean_octaves / total;
  }
  return samples;
}

/// The mean square difference in dB, less what level and tilt explain: those come from the effort
/// of the voice and from the microphone. A little of the tilt is left, since it hints at a vowel.
float misfit(std::span<const Sample> samples, const Envelope& envelope) {
  constexpr float tilt_forgiven = 0.9f;
  float peak_db = -infinity;
  for (const Sample& sample : samples) peak_db = std::max(peak_db, envelope[sample.entry]);
  float mean = 0, mean_square = 0, slope = 0, spread = 1e-6f;
  for (const auto& [entry, level_db, weight, octaves] : samples) {
    const float error = level_db - std::max(envelope[entry] - peak_db, -depth_db);
    mean += weight * error;
    mean_square += weight * square(error);
    slope += weight * error * octaves;
    spread += weight * square(octaves);
  }
  return std::max(mean_square - square(mean) - tilt_forgiven * square(slope) / spread, 0.0f);
}

/// Of each shape's best template.
std::array<float, vowel_count> misfits(const VoiceFrame& frame, float scale) {
  static const auto envelopes = [] {
    std::array<Envelope, templates.size()> all;
    std::ranges::transform(templates, all.begin(), envelope_of);
    return all;
  }();
  const std::vector<Sample> samples = samples_of(frame, scale);
  std::array<float, vowel_count> least{};
  least.fill(infinity);
  for (std::size_t i = 0; i < templates.size(); ++i) {
    float& own = least[static_cast<int>(templates[i].shape)];
    own = std::min(own, misfit(samples, envelopes[i]));
  }
  return least;
}

}  // namespace

float find_formant_scale(std::span<const VoiceFrame* const> vowels) {
  constexpr std::array scales{0.92f, 1.0f, 1.08f, 1.16f, 1.25f, 1.35f};
  // Formants rise with about the fourth root of a speaker's pitch. That is a guess which the
  // spectrum may overrule: to be 10% from it costs as much as a misfit of 3 dB squared.
  constexpr float mans_pitch_hz = 120, guess_weight = 300;
  if (vowels.empty()) return 1;
  std::vector<float> pitches;
  for (const VoiceFrame* frame : vowels) pitches.push_back(frame->pitch_hz);
  const float guess =
      std::clamp(std::pow(percentile(pitches, 0.5f) / mans_pitch_hz, 0.25f), 0.97f, scales.back());

  float best = 1, least = infinity;
  for (const float scale : scales) {
    float cost = guess_weight * square(std::log(scale / guess));
    for (const VoiceFrame* frame : vowels) {
      cost += std::ranges::min(misfits(*frame, scale)) / static_cast<float>(vowels.size());
    }
    if (cost < least) std::tie(best, least) = std::pair(scale, cost);
  }
  return best;
}

MouthShape match_vowel(const VoiceFrame& frame, float formant_scale) {
  MouthShape shares = misfits(frame, formant_scale);
  // The worse even the best fits, the less a difference says.
  const float least = std::ranges::min(shares), doubt = 1 + 0.12f * least;
  float total = 0;
  for (float& share : shares) total += share = std::exp((least - share) / doubt);
  for (float& share : shares) share /= total;
  return shares;
}

}  // namespace ossa::perform
