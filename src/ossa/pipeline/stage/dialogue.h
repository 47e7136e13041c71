#pragma once

#include "ossa/pipeline/stage/production.h"

namespace ossa::staging {

/// Every recording at its time, as one WAV file as long as the scene. It is turned down only if
/// voices together would clip.
std::string mix_dialogue(std::span<const Speech> speeches, float duration_s);

/// The texts as a WebVTT file; empty if there are none. Markup in them stays text.
std::string subtitle_track(std::span<const Speech> speeches, float duration_s);

/// Writes what is being said along the foot of the picture.
void draw_subtitles(std::span<const Speech> speeches, float time_s, Bitmap& picture);

}  // namespace ossa::staging
