#include "ossa/render/texture.h"

namespace ossa {
namespace {

/// Keeps a wild coordinate within what an int can count in texels.
constexpr float max_coordinate = 1e4f;

int wrapped(int texel, int size, Wrap wrap) {
  if (texel >= 0 && texel < size) return texel;
  if (wrap == Wrap::clamp) return std::clamp(texel, 0, size - 1);
  const int period = wrap == Wrap::repeat ? size : 2 * size;
  const int within = (texel % period + period) % period;
  return within < size ? within : period - 1 - within;
}

}  // namespace

MipLevels make_mip_levels(Bitmap bitmap, PixelUse use) {
  MipLevels levels;
  levels.push_back(std::move(bitmap));
  while (levels.back().size.area() > 1) {
    const auto [width, height] = levels.back().size;
    levels.push_back(resize(levels.back(), {(width + 1) / 2, (height + 1) / 2}, use));
  }
  return levels;
}

Vec4 sample_texture(const TextureMap& map, Vec2 uv, float uv_area) {
  // The first level at which the area is a few texels; supersampling averages the rest.
  constexpr float texels_covered = 4;
  const Bitmap* level = map.levels->data();
  while (level != &map.levels->back() && uv_area * level->size.area() > texels_covered) ++level;

  const PixelSize size = level->size;
  const auto texel = [&](int x, int y) {
    const Pixel pixel =
        level->at(wrapped(x, size.width, map.wrap_u), wrapped(y, size.height, map.wrap_v));
    return map.is_data ? Vec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0f : to_linear(pixel);
  };
  if (!(std::abs(uv.x) + std::abs(uv.y) < max_coordinate)) return texel(0, 0);
  const Vec2 at = uv * Vec2(size.width, size.height);
  if (map.nearest) return texel(std::floor(at.x), std::floor(at.y));
  const glm::ivec2 low(floor(at - 0.5f));
  const Vec2 part = at - 0.5f - Vec2(low);
  return mix(mix(texel(low.x, low.y), texel(low.x + 1, low.y), part.x),
             mix(texel(low.x, low.y + 1), texel(low.x + 1, low.y + 1), part.x), part.y);
}

}  // namespace ossa
