#pragma once

#include <optional>
#include <string_view>

#include "ossa/mocap/landmarks.h"

namespace ossa::mocap {

/// "left_wrist".
std::string_view mark_name(Mark mark);

/// Knows the spellings of other estimators too: "LWrist", "Wrist_L", "left wrist", "LWJC".
std::optional<Mark> mark_named(std::string_view name);

/// Lower case, with all but letters and digits left out.
std::string bare_name(std::string_view name);

}  // namespace ossa::mocap
