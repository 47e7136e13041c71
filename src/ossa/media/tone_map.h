#pragma once

#include "ossa/media/bitmap.h"

namespace ossa {

/// How a video's values stand for light: as on ordinary screens, or by one of the two HDR curves of
/// ITU-R BT.2100.
enum class Transfer { standard, pq, hlg };

/// Turns an HDR picture with BT.2020 primaries into sRGB. Paper white, 203 cd/m², comes out
/// near white, and what is brighter rolls off above it. A standard picture is left alone.
void tone_map(Bitmap& picture, Transfer transfer);

}  // namespace ossa
