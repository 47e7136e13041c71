#pragma once

#include <string_view>

#include "ossa/perform/face/lip_sync.h"

namespace ossa::perform {

/// How long a text takes to say, at an easy pace.
float speaking_time_s(std::string_view text);

/// A mouth for a line that has no recording yet, from the vowels of its spelling. A letter beyond
/// ASCII counts as some vowel.
LipTrack mime_text(std::string_view text, float duration_s);

}  // namespace ossa::perform
