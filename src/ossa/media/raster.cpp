#include "ossa/media/raster.h"

#include <bit>
#include <csetjmp>

#include <png.h>
#include <zlib.h>

#include "ossa/base/error.h"
#include "ossa/media/codec.h"

namespace ossa {
namespace {

struct PngLayout {
  int bits;
  int color_type;
  int filter;
};

/// libpng reports errors by longjmp, so this owns nothing that has a destructor.
bool write_png(const void* pixels, std::size_t pixel_bytes, PixelSize size, PngLayout layout,
               std::string& out) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  if (setjmp(png_jmpbuf(png))) {
    png_destroy_write_struct(&png, &info);
    return false;
  }
  const auto append = [](png_structp writer, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(writer))
        ->append(reinterpret_cast<const char*>(bytes), count);
  };
  png_set_write_fn(png, &out, append, [](png_structp) {});
  png_set_IHDR(png, info, size.width, size.height, layout.bits, layout.color_type,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_filter(png, 0, layout.filter);
  png_set_compression_strategy(png, Z_RLE);
  png_write_info(png, info);
  if (layout.color_type == PNG_COLOR_TYPE_RGB) png_set_filler(png, 0, PNG_FILLER_AFTER);
  if (std::endian::native == std::endian::little) png_set_swap(png);
  for (int y = 0; y < size.height; ++y) {
    png_write_row(png, static_cast<png_const_bytep>(pixels) + pixel_bytes * size.width * y);
  }
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return true;
}

template <class T>
std::string encode(const std::vector<T>& pixels, PixelSize size, PngLayout layout) {
  std::string bytes;
  if (!write_png(pixels.data(), sizeof(T), size, layout, bytes)) {
    fail("cannot encode {} by {} pixels as PNG", size.width, size.height);
  }
  return bytes;
}

}  // namespace

std::string quick_png(const Raster<std::uint8_t>& grey) {
  return encode(grey.values, grey.size, {8, PNG_COLOR_TYPE_GRAY, PNG_FILTER_NONE});
}

std::string quick_png(const Raster<std::uint16_t>& grey) {
  return encode(grey.values, grey.size, {16, PNG_COLOR_TYPE_GRAY, PNG_FILTER_SUB});
}

std::string quick_png(const Bitmap& bitmap) {
  return encode(bitmap.pixels, bitmap.size, {8, PNG_COLOR_TYPE_RGB, PNG_FILTER_SUB});
}

template <class T>
Raster<T> decode_grey_png(std::string_view bytes) {
  png_image image{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&image, png_image_free);
  const auto require = [&](int status) {
    if (status == 0) fail("the PNG image is damaged: {}", image.message);
  };
  require(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
  const PixelSize size{static_cast<int>(image.width), static_cast<int>(image.height)};
  if (image.format != (sizeof(T) == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_LINEAR_Y)) {
    fail("the image is not grey with {} bits a pixel", 8 * sizeof(T));
  }
  if (size.area() > max_image_pixels) fail("the image has over {} pixels", max_image_pixels);
  Raster<T> grey(size);
  require(png_image_finish_read(&image, nullptr, grey.values.data(), 0, nullptr));
  return grey;
}

template Raster<std::uint8_t> decode_grey_png(std::string_view bytes);
template Raster<std::uint16_t> decode_grey_png(std::string_view bytes);

}  // namespace ossa
