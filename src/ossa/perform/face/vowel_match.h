#pragma once

#include <span>

#include "ossa/perform/face/voice.h"
#include "ossa/perform/face/vowel.h"

namespace ossa::perform {

// A high voice has too few harmonics to draw its formants, and linear prediction then finds the
// harmonics instead. So each known vowel is compared with the voice at its harmonics alone: de
// Cheveigné and Kawahara, "Missing-data model of vowel identification", 1999.

/// How much higher than a man's this speaker's formants lie, from frames that are surely vowels.
float find_formant_scale(std::span<const VoiceFrame* const> vowels);

/// The share of each shape in a frame that has harmonics. They add up to 1.
MouthShape match_vowel(const VoiceFrame& frame, float formant_scale);

}  // namespace ossa::perform
