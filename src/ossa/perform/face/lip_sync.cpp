#include "ossa/perform/face/lip_sync.h"

#include "ossa/base/math.h"
#include "ossa/motion/signal.h"
#include "ossa/perform/face/vowel_match.h"

namespace ossa::perform {
namespace {

/// Under the loudest vowel nearby, the mouth is fully open at the first and shut at the second.
constexpr float open_db = 5, shut_db = 26;
constexpr int nearby_frames = 100;
/// A passage is taken for quiet speech down to this far under the loudest, and for a pause below.
constexpr float quietest_phrase_db = 15;
/// How far a sound without a pitch opens the mouth.
constexpr float hiss_opening = 0.25f;

/// How far the mouth is open on each frame, from 0 to 1. No level is absolute.
std::vector<float> find_openings(std::span<const VoiceFrame> frames) {
  std::vector<float> levels, sounding;
  for (const VoiceFrame& frame : frames) {
    levels.push_back(frame.level_db);
    if (!frame.harmonics.empty()) sounding.push_back(frame.level_db);
  }
  const float loud_db = percentile(sounding, 0.97f), noise_db = percentile(levels, 0.05f);
  const int count = static_cast<int>(frames.size());
  std::vector<float> openings(count);
  for (int f = 0; f < count; ++f) {
    if (frames[f].harmonics.empty()) continue;
    const float nearby_db = *std::max_element(levels.begin() + std::max(f - nearby_frames, 0),
                                              levels.begin() + std::min(f + nearby_frames, count));
    const float peak_db = std::clamp(nearby_db, loud_db - quietest_phrase_db, loud_db);
    // A held note has no pause to show the noise, so the noise is believed only so far.
    const float from_db = std::clamp(noise_db + 4, peak_db - shut_db, peak_db - shut_db / 2);
    openings[f] = ease(from_db, peak_db - open_db, levels[f]) *
                  std::lerp(hiss_opening, 1.0f, frames[f].voicing);
  }
  return openings;
}

float speaker_scale(std::span<const VoiceFrame> frames, std::span<const float> openings) {
  constexpr float surely_open = 0.8f;
  constexpr std::size_t enough_frames = 500;
  const std::size_t stride = 1 + frames.size() / (4 * enough_frames);
  std::vector<const VoiceFrame*> vowels;
  for (std::size_t f = 0; f < frames.size(); f += stride) {
    if (openings[f] > surely_open) vowels.push_back(&frames[f]);
  }
  return find_formant_scale(vowels);
}

/// Lips take some 60 ms to change shape. They are shut at both ends of the track.
std::vector<MouthShape> smoothed(std::span<const MouthShape> raw) {
  constexpr int radius = 4;
  const int count = static_cast<int>(raw.size());
  std::vector<MouthShape> frames(count);
  for (int f = 0; f < count; ++f) {
    const float fade = ease(0, radius, static_cast<float>(std::min(f, count - 1 - f)));
    for (int k = std::max(f - radius, 0); k <= std::min(f + radius, count - 1); ++k) {
      const float weight = static_cast<float>(radius + 1 - std::abs(k - f)) / square(radius + 1);
      for (int v = 0; v < vowel_count; ++v) frames[f][v] += fade * weight * raw[k][v];
    }
  }
  return frames;
}

}  // namespace

LipTrack track_lips(const Sound& speech) {
  const std::vector<VoiceFrame> frames = analyse_voice(speech, LipTrack::frames_per_s);
  const std::vector<float> openings = find_openings(frames);
  const float scale = speaker_scale(frames, openings);
  std::vector<MouthShape> raw(frames.size());
  for (std::size_t f = 0; f < frames.size(); ++f) {
    if (openings[f] == 0) continue;
    raw[f] = match_vowel(frames[f], scale);
    for (float& weight : raw[f]) weight *= openings[f];
  }
  return {smoothed(raw)};
}

MouthShape mouth_at(const LipTrack& track, float time_s) {
  const float at = time_s * LipTrack::frames_per_s;
  MouthShape mouth{};
  if (!(at >= 0 && at + 1 < static_cast<float>(track.frames.size()))) return mouth;
  const auto frame = static_cast<std::size_t>(at);
  for (int v = 0; v < vowel_count; ++v) {
    mouth[v] = std::lerp(track.frames[frame][v], track.frames[frame + 1][v], at - std::floor(at));
  }
  return mouth;
}

}  // namespace ossa::perform
