#include "ossa/perform/face/lip_sync.h"

#include <numeric>
#include <random>

#include "ossa/perform/face/blink.h"
#include "support/allocations.h"
#include "support/expect.h"

namespace ossa::perform {
namespace {

constexpr int rate_hz = 16000;
constexpr float vowel_s = 0.2f;

using Formants = std::array<float, 3>;
/// In the order of Vowel, and none of them one of the templates.
constexpr std::array<Formants, vowel_count> spoken{
    {{800, 1200, 2500}, {300, 2300, 3000}, {330, 800, 2400}, {500, 1900, 2500}, {510, 880, 2500}}};

struct Speaker {
  float pitch_hz = 120;
  float formant_scale = 1;
  float level = 0.1f;
};

/// Pulses through a row of resonators. Every vowel is equally loud.
void say(const Formants& formants, const Speaker& speaker, Sound& sound) {
  std::vector<float> wave(static_cast<std::size_t>(vowel_s * rate_hz));
  const auto period = static_cast<std::size_t>(rate_hz / speaker.pitch_hz);
  for (std::size_t i = 0; i < wave.size(); ++i) {
    wave[i] = 0.5f - static_cast<float>(i % period) / static_cast<float>(period - 1);
  }
  for (const float hz : {formants[0], formants[1], formants[2], 3500.0f, 4500.0f}) {
    const float radius = std::exp(-pi * (50 + hz / 25) / rate_hz);
    const float turn = 2 * radius * std::cos(2 * pi * hz * speaker.formant_scale / rate_hz);
    for (std::size_t i = 2; i < wave.size(); ++i) {
      wave[i] += turn * wave[i - 1] - square(radius) * wave[i - 2];
    }
  }
  const float power = std::inner_product(wave.begin(), wave.end(), wave.begin(), 0.0f);
  const float gain = speaker.level / std::sqrt(power / static_cast<float>(wave.size()));
  for (const float value : wave) sound.samples.push_back(gain * value);
}

void hiss(float level, Sound& sound) {
  std::minstd_rand random(sound.samples.size() + 1);
  for (int i = 0; i < vowel_s * rate_hz; ++i) {
    sound.samples.push_back(level * (static_cast<float>(random() % 2001) / 1000 - 1));
  }
}

float total(const MouthShape& mouth) { return std::accumulate(mouth.begin(), mouth.end(), 0.0f); }

TEST(LipSync, FindsFiveVowelsAtAnyPitchAndLevel) {
  for (const Speaker speaker : {Speaker{85, 0.95f}, Speaker{130, 1, 0.002f}, Speaker{200, 1},
                                Speaker{210, 1.17f, 0.3f}, Speaker{290, 1.3f}}) {
    Sound sound{rate_hz};
    for (const Formants& formants : spoken) say(formants, speaker, sound);
    const LipTrack track = track_lips(sound);
    for (int v = 0; v < vowel_count; ++v) {
      const MouthShape mouth = mouth_at(track, (v + 0.5f) * vowel_s);
      EXPECT_GT(mouth[v], 0.5f) << vowel_names[v] << " at " << speaker.pitch_hz;
      EXPECT_LE(total(mouth), 1.0001f);
    }
  }
}

TEST(LipSync, ClosesInPausesAndNearlyOnHisses) {
  Sound sound{rate_hz};
  say(spoken[0], {}, sound);
  hiss(0.01f, sound);
  hiss(0.25f, sound);
  say(spoken[0], {}, sound);
  const LipTrack track = track_lips(sound);
  EXPECT_GT(openness(mouth_at(track, 0.1f)), 0.9f);
  EXPECT_LT(total(mouth_at(track, 0.3f)), 0.01f);
  EXPECT_LT(total(mouth_at(track, 0.5f)), 0.3f);
  for (const float outside_s : {-1.0f, 0.0f, 0.8f, infinity, std::nanf("")}) {
    EXPECT_EQ(total(mouth_at(track, outside_s)), 0);
  }
  EXPECT_EQ(allocations_in([&] { mouth_at(track, 0.123f); }), 0);
}

TEST(LipSync, StaysShutWithoutAVoice) {
  for (const std::size_t size : {0, 1, 4000}) {
    const LipTrack track = track_lips({rate_hz, 1, std::vector(size, 0.3f)});
    EXPECT_THAT(track.frames, testing::Each(MouthShape{}));
  }
}

TEST(Blinks, AreBriefUnevenAndEachSeedsOwn) {
  std::vector<int> starts;
  int shut = 0, alike = 0;
  for (int frame = 0; frame < 600 * 24; ++frame) {
    const float lids = blink_at(7, frame / 24.0);
    ASSERT_NEAR(lids, 0.5f, 0.5f);
    if (lids < 0.99f) continue;
    if (blink_at(7, (frame - 1) / 24.0) < 0.99f) starts.push_back(frame);
    ++shut;
    alike += blink_at(8, frame / 24.0) > 0.99f ? 1 : 0;
  }
  EXPECT_NEAR(starts.size(), 170, 15);
  EXPECT_LT(shut, 2 * starts.size());
  EXPECT_LT(alike, shut / 10);
  std::adjacent_difference(starts.begin(), starts.end(), starts.begin());
  EXPECT_LT(std::ranges::min(starts), 24);
  EXPECT_GT(std::ranges::max(starts), 5 * 24);
}

}  // namespace
}  // namespace ossa::perform
