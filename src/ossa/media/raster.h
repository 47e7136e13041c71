#pragma once

#include <string>
#include <string_view>

#include "ossa/media/bitmap.h"

namespace ossa {

/// One value a pixel, row after row from the top left.
template <class T>
struct Raster {
  PixelSize size;
  std::vector<T> values;

  Raster() = default;
  explicit Raster(PixelSize extent, T fill = {}) : size(extent), values(extent.area(), fill) {}

  T& at(int x, int y) { return values[std::int64_t{y} * size.width + x]; }
  const T& at(int x, int y) const { return values[std::int64_t{y} * size.width + x]; }
  bool operator==(const Raster&) const = default;
};

// PNG for pictures that are written by the thousand. Only runs are packed, which suits what is
// rendered, and nothing is said of colour, so every reader gives the stored numbers.
std::string quick_png(const Raster<std::uint8_t>& grey);
std::string quick_png(const Raster<std::uint16_t>& grey);
/// Drops alpha.
std::string quick_png(const Bitmap& bitmap);

/// A grey PNG with as many bits as T, which has 8 or 16. Any other image is an Error.
template <class T>
Raster<T> decode_grey_png(std::string_view bytes);

}  // namespace ossa
