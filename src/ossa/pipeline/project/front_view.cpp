#include "ossa/pipeline/project/front_view.h"

#include "ossa/base/error.h"
#include "ossa/base/plural.h"
#include "ossa/media/resize.h"

namespace ossa::projects {
namespace {

using Point = glm::ivec2;

constexpr int views = 3;
/// In any channel. JPEG noise and a faint vignette stay below it.
constexpr int least_contrast = 20;
/// Only a guide line fills this share of a row.
constexpr float ruled_share = 0.9f;
/// As a share of the sheet's height: a neck in the background's colour is shorter, and a caption
/// stands farther off.
constexpr float widest_gap = 0.015f;
/// A side view has at least this share of the height of the tallest.
constexpr float least_height = 0.5f;

/// Pixels that touch.
struct Blob {
  Point low;
  Point high;  ///< Inclusive.
  std::vector<Point> pixels;

  Point size() const { return high - low + 1; }
  void add(Point at) {
    low = min(low, at);
    high = max(high, at);
    pixels.push_back(at);
  }
};

/// The median of the border, channel by channel.
Pixel background_of(const Bitmap& sheet) {
  const auto [width, height] = sheet.size;
  std::vector<Pixel> border;
  for (int x = 0; x < width; ++x)
    border.insert(border.end(), {sheet.at(x, 0), sheet.at(x, height - 1)});
  for (int y = 0; y < height; ++y)
    border.insert(border.end(), {sheet.at(0, y), sheet.at(width - 1, y)});
  Pixel median{};
  const auto middle = border.begin() + std::ssize(border) / 2;
  for (int c = 0; c < 4; ++c) {
    std::ranges::nth_element(border, middle, {}, [c](Pixel it) { return it[c]; });
    median[c] = (*middle)[c];
  }
  return median;
}

bool stands_out(Pixel pixel, Pixel background) {
  for (int c = background[3] == 0 ? 3 : 0; c < 4; ++c) {
    if (std::abs(pixel[c] - background[c]) > least_contrast) return true;
  }
  return false;
}

using Mask = std::vector<std::vector<bool>>;  ///< By row.

/// A guide line is kept only where a figure goes on both above and below it.
void erase_guide_lines(Mask& mask) {
  const auto is_ruled = [](const std::vector<bool>& row) {
    return std::ranges::count(row, true) > ruled_share * row.size();
  };
  for (auto first = mask.begin();
       (first = std::find_if(first, mask.end(), is_ruled)) != mask.end();) {
    const auto end = std::find_if_not(first, mask.end(), is_ruled);
    std::vector<bool> crossed(first->size());
    for (std::size_t x = 0; first != mask.begin() && end != mask.end() && x < crossed.size(); ++x) {
      crossed[x] = first[-1][x] && (*end)[x];
    }
    std::fill(first, end, crossed);
    first = end;
  }
}

Blob take_blob(Mask& mask, Point seed) {
  Blob blob{seed, seed};
  const auto take = [&](Point at) {
    if (at.y < 0 || at.y >= std::ssize(mask) || at.x < 0 || at.x >= std::ssize(mask[0])) return;
    if (!mask[at.y][at.x]) return;
    mask[at.y][at.x] = false;
    blob.add(at);
  };
  take(seed);
  for (std::size_t next = 0; next < blob.pixels.size();) {  // It grows as it is read.
    const Point from = blob.pixels[next++];
    for (int i = 0; i < 9; ++i) take(from + Point(i % 3 - 1, i / 3 - 1));
  }
  return blob;
}

/// The largest first.
std::vector<Blob> blobs_of(const Bitmap& sheet, Pixel background) {
  const auto [width, height] = sheet.size;
  Mask mask(height, std::vector<bool>(width));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) mask[y][x] = stands_out(sheet.at(x, y), background);
  }
  erase_guide_lines(mask);
  std::vector<Blob> blobs;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (mask[y][x]) blobs.push_back(take_blob(mask, {x, y}));
    }
  }
  std::ranges::stable_sort(blobs, std::greater(), [](const Blob& it) { return it.pixels.size(); });
  return blobs;
}

/// From the left. Each grows from one of the largest blobs, by those whose middles lie over it.
std::vector<Blob> figures_of(std::vector<Blob> blobs, int gap) {
  std::vector<Blob> figures;
  for (Blob& blob : blobs) {
    const int middle = (blob.low.x + blob.high.x) / 2;
    const auto is_over = [&](const Blob& it) {
      return middle >= it.low.x - gap && middle <= it.high.x + gap;
    };
    const auto owner = std::ranges::find_if(figures, is_over);
    if (owner == figures.end()) {
      if (figures.size() < views) figures.push_back(std::move(blob));
    } else if (blob.low.y <= owner->high.y + gap && blob.high.y >= owner->low.y - gap) {
      for (const Point at : blob.pixels) owner->add(at);
    }
  }
  int tallest = 0;
  for (const Blob& it : figures) tallest = std::max(tallest, it.size().y);
  std::erase_if(figures, [&](const Blob& it) { return it.size().y < least_height * tallest; });
  std::ranges::sort(figures, {}, [](const Blob& it) { return it.low.x + it.high.x; });
  return figures;
}

/// The figure's box, less whatever else stands out in it. Its own pale parts stay as they are.
Bitmap cut_out(const Bitmap& sheet, const Blob& figure, Pixel background) {
  Bitmap cut({figure.size().x, figure.size().y}, background);
  for (int y = 0; y < cut.size.height; ++y) {
    for (int x = 0; x < cut.size.width; ++x) {
      const Pixel pixel = sheet.at(figure.low.x + x, figure.low.y + y);
      if (!stands_out(pixel, background)) cut.at(x, y) = pixel;
    }
  }
  for (const Point at : figure.pixels) {
    cut.at(at.x - figure.low.x, at.y - figure.low.y) = sheet.at(at.x, at.y);
  }
  return cut;
}

/// Bilinear, in linear light.
Bitmap enlarge(const Bitmap& small, PixelSize size) {
  Bitmap large(size);
  const Vec2 extent(small.size.width, small.size.height);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Vec2 at =
          max((Vec2(x, y) + 0.5f) * extent / Vec2(size.width, size.height) - 0.5f, 0.0f);
      Vec4 sum(0);
      for (int i = 0; i < 4; ++i) {
        const Vec2 corner = floor(at) + Vec2(Point(i % 2, i / 2));
        const Vec2 share = 1.0f - abs(at - corner);
        const Point from(min(corner, extent - 1.0f));
        const Vec4 color = to_linear(small.at(from.x, from.y));
        sum += share.x * share.y * color.a * Vec4(Vec3(color), 1);
      }
      if (sum.a > 0) large.at(x, y) = to_srgb(Vec4(Vec3(sum) / sum.a, sum.a));
    }
  }
  return large;
}

}  // namespace

Bitmap front_view(const Bitmap& sheet, const FrontViewOptions& options) {
  const Pixel background = background_of(sheet);
  const std::vector<Blob> figures =
      figures_of(blobs_of(sheet, background), 1 + static_cast<int>(widest_gap * sheet.size.height));
  if (figures.size() != views) {
    fail("shows {}, not three; they must stand apart on a plain background",
         counted(figures.size(), "separate figure"));
  }
  const Bitmap cut = cut_out(sheet, figures[options.view], background);
  const float scale =
      options.size * (1 - 2 * options.margin) / std::max(cut.size.width, cut.size.height);
  const auto scaled = [&](int side) { return std::max<int>(1, std::lround(scale * side)); };
  const PixelSize size{scaled(cut.size.width), scaled(cut.size.height)};
  const Bitmap figure = scale > 1 ? enlarge(cut, size) : resize(cut, size, PixelUse::cutout);

  Bitmap square({options.size, options.size}, background);
  for (int y = 0; y < size.height; ++y) {
    std::copy_n(&figure.at(0, y), size.width,
                &square.at((options.size - size.width) / 2, (options.size - size.height) / 2 + y));
  }
  return square;
}

}  // namespace ossa::projects
