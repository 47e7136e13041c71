#pragma once

#include "ossa/corpus/shoot/shot.h"
#include "ossa/render/layout.h"

namespace ossa::corpus {

/// One image four times over: with its boxes and joints; with its masks and keypoints; its depth;
/// its normals. A shot without pictures has the first two, on grey.
SheetStrip overlay_strip(const Shot& shot, PixelSize cell);

}  // namespace ossa::corpus
