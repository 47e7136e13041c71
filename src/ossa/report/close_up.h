#pragma once

#include <optional>
#include <string_view>

#include "ossa/check/result.h"
#include "ossa/media/bitmap.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// The place at its own frame, ringed, from two sides that nothing hides it from; for gear, the
/// first is repeated with the body hidden. The check's name
/// chooses how near the camera stands, and whether bones or heat show. Empty for a place without a
/// position, or a scene with nothing to draw. `body` may be null.
std::optional<Bitmap> close_up(const Scene& scene, const Humanoid* body, std::string_view check,
                               const Place& place);

}  // namespace ossa
