#pragma once

#include <vector>

#include "ossa/media/wav.h"
#include "ossa/perform/face/vowel.h"

namespace ossa::perform {

/// A mouth over the length of one recording.
struct LipTrack {
  static constexpr float frames_per_s = 100;
  std::vector<MouthShape> frames;  ///< From the recording's start.
};

/// Finds the vowels of one speaker from the resonances of the voice, whatever its pitch and level.
/// The mouth closes in pauses and nearly closes on hisses.
LipTrack track_lips(const Sound& speech);

/// The mouth at any time from the recording's start; closed outside it. Allocates nothing.
MouthShape mouth_at(const LipTrack& track, float time_s);

}  // namespace ossa::perform
