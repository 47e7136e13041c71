#pragma once

#include "ossa/base/error.h"
#include "ossa/media/bitmap.h"
#include "ossa/model/scene.h"

namespace ossa::projects {

/// An item alone, filling a square with a clear background. Of a pair that lies far apart, as
/// gloves do, one is drawn.
Bitmap draw_icon(const Scene& item, int size, Warnings& warnings);

}  // namespace ossa::projects
