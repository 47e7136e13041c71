#include "ossa/mocap/vision/picture.h"

#include <bit>

namespace ossa::mocap {
namespace {

// A pixel is worked on as four 16-bit lanes of one integer, in the order 0, 2, 1, 3.
constexpr std::uint64_t low_bytes = 0x00ff00ff00ff00ff;

std::uint64_t spread(Pixel pixel) {
  const std::uint64_t packed = std::bit_cast<std::uint32_t>(pixel);
  return (packed | packed << 24) & low_bytes;
}

Pixel gather(std::uint64_t lanes) {
  lanes &= low_bytes;
  return std::bit_cast<Pixel>(static_cast<std::uint32_t>(lanes | lanes >> 24));
}

/// `share` of `b` is in 256ths.
std::uint64_t blend(std::uint64_t a, std::uint64_t b, int share) {
  return (a * (256 - share) + b * share + 0x0080008000800080) >> 8 & low_bytes;
}

Bitmap halved(const Bitmap& large) {
  Bitmap small({large.size.width / 2, large.size.height / 2});
  const int width = small.size.width;
  for (int y = 0; y < small.size.height; ++y) {
    const Pixel *above = &large.at(0, 2 * y), *below = &large.at(0, 2 * y + 1);
    Pixel* out = &small.at(0, y);
    for (int x = 0; x < width; ++x, above += 2, below += 2) {
      out[x] = gather((spread(above[0]) + spread(above[1]) + spread(below[0]) + spread(below[1]) +
                       0x0002000200020002) >>
                      2);
    }
  }
  return small;
}

/// Bilinear, with the edge repeated.
Pixel sample(const Bitmap& bitmap, Vec2 pixel) {
  const int last_x = bitmap.size.width - 1, last_y = bitmap.size.height - 1;
  const int fine_x = std::clamp<float>(pixel.x - 0.5f, 0, last_x) * 256;
  const int fine_y = std::clamp<float>(pixel.y - 0.5f, 0, last_y) * 256;
  const int x = fine_x >> 8, y = fine_y >> 8, right = std::min(x + 1, last_x);
  const auto row = [&](int at) {
    return blend(spread(bitmap.at(x, at)), spread(bitmap.at(right, at)), fine_x & 255);
  };
  return gather(blend(row(y), row(std::min(y + 1, last_y)), fine_y & 255));
}

/// The level whose pixels are nearest in size to `step`, erring on the sharp side.
int level_for(const Picture& picture, float step) {
  return std::clamp<int>(std::log2(std::max(step * 1.2f, 1.0f)), 0, picture.levels.size() - 1);
}

/// The values that become black and white: all but the outermost hundredths of the histogram.
std::pair<float, float> levels_of(const std::array<int, 256>& histogram) {
  constexpr float least_range = 80;  // So that the noise of a blank wall is not made a picture.
  const int spared = std::accumulate(histogram.begin(), histogram.end(), 0) / 100;
  int low = 0, high = 255;
  for (int sum = 0; low < 255 && (sum += histogram[low]) <= spared;) ++low;
  for (int sum = 0; high > low && (sum += histogram[high]) <= spared;) --high;
  const float lacking = std::max(least_range - (high - low), 0.0f);
  const float black = std::max(low - lacking / 2, 0.0f);
  return {black, black + (high - low) + lacking};
}

}  // namespace

Picture::Picture(Bitmap bitmap, float taken_s) : time_s(taken_s) {
  levels.push_back(std::move(bitmap));
  while (std::min(levels.back().size.width, levels.back().size.height) >= 48)
    levels.push_back(halved(levels.back()));
}

Vec3 Picture::color(Vec2 pixel, float blur) const {
  const int level = level_for(*this, blur);
  const Pixel found = sample(levels[level], pixel / static_cast<float>(1 << level));
  return Vec3(found[0], found[1], found[2]) / 255.0f;
}

void crop(const Picture& picture, const Region& region, int size, const CropStyle& style,
          std::span<float> rgb) {
  const int level = level_for(picture, region.side / size);
  const float scale = 1.0f / (1 << level);
  const Vec2 along = turned({region.side / size, 0}, region.angle);
  Bitmap cut({size, size});
  std::array<int, 256> histogram{};
  for (int y = 0; y < size; ++y) {
    const Vec2 start = region.place({0.5f, y + 0.5f}, size);
    for (int x = 0; x < size; ++x) {
      const Vec2 at = start + along * static_cast<float>(x);
      if (style.black_outside && !picture.holds(at)) continue;
      const Pixel pixel = sample(picture.levels[level], at * scale);
      cut.at(style.mirrored ? size - 1 - x : x, y) = pixel;
      if (x % 2 + y % 2 > 0) continue;
      for (int c = 0; c < 3; ++c) ++histogram[pixel[c]];
    }
  }
  const auto [black, white] = levels_of(histogram);
  std::array<float, 256> values;
  for (int i = 0; i < 256; ++i)
    values[i] = std::lerp(style.black, 1.0f, std::clamp((i - black) / (white - black), 0.0f, 1.0f));
  for (float* out = rgb.data(); const Pixel pixel : cut.pixels) {
    for (int c = 0; c < 3; ++c) *out++ = values[pixel[c]];
  }
}

}  // namespace ossa::mocap
