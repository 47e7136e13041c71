#pragma once

#include <string>

#include "ossa/media/raster.h"

namespace ossa::corpus {

/// The pixels of a mask that have one value, in the terms of LabelRow.
struct MaskOutline {
  Vec4 box;
  std::int32_t area_px = 0;
  std::string rle;
};

MaskOutline outline_of(const Raster<std::uint8_t>& mask, int value);

}  // namespace ossa::corpus
