#pragma once

#include <memory>
#include <vector>

#include "ossa/media/resize.h"
#include "ossa/model/material.h"

namespace ossa {

/// An sRGB image at ever halved sizes, down to one pixel.
using MipLevels = std::vector<Bitmap>;

MipLevels make_mip_levels(Bitmap bitmap, PixelUse use);

/// An image with the rules for reading it.
struct TextureMap {
  std::shared_ptr<const MipLevels> levels;  ///< Null for no texture.
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool nearest = false;
  bool is_data = false;  ///< Its bytes are plain numbers, and not sRGB.
};

/// Linear RGBA around `uv`, averaged over about `uv_area` of the unit square.
Vec4 sample_texture(const TextureMap& map, Vec2 uv, float uv_area);

}  // namespace ossa
