#pragma once

#include <vector>

#include "ossa/media/wav.h"

namespace ossa::perform {

struct Harmonic {
  float hz = 0;
  float level_db = 0;
};

/// 40 ms of a voice.
struct VoiceFrame {
  float level_db = 0;  ///< Against full scale, between 150 Hz and 4 kHz.
  float voicing = 0;   ///< From 0, a hiss or a whisper, to 1, a clear pitch.
  float pitch_hz = 0;
  /// The only places where a voice shows the resonances of the mouth. Without a pitch they are the
  /// peaks of even bands, and in silence there are none.
  std::vector<Harmonic> harmonics;
};

/// The first frame is centred on the start of the sound.
std::vector<VoiceFrame> analyse_voice(const Sound& speech, float frames_per_s);

}  // namespace ossa::perform
