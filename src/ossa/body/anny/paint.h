#pragma once

#include "ossa/body/anny/model.h"
#include "ossa/media/bitmap.h"

namespace ossa::anny {

/// Over the UV atlas, white where the part is. The texture is made at the size of `lips`.
struct SkinMasks {
  Bitmap lips;
  Bitmap inside_mouth;
  Bitmap fingernails;
};

/// The colours of skin, eyes and plain underclothes. Each texel is coloured by where it lies on the
/// base mesh, so the clothes cover the same skin on every body.
Bitmap paint_skin(const Model& model, const SkinMasks& masks);

}  // namespace ossa::anny
