#pragma once

#include <string>
#include <vector>

#include "ossa/model/index.h"

namespace ossa {

struct MorphWeight {
  std::string morph;
  float weight = 0;
};

/// An image that takes the place of one of a material's own.
struct TemplateTexture {
  std::string material;
  std::string slot;  ///< "base_color", "normal", "metallic_roughness", "occlusion" or "emissive".
  ImageIndex image = none;
};

/// A named figure that a game can switch to: a mix of shape morphs, with the skin that suits it.
struct BodyTemplate {
  std::string name;
  std::vector<MorphWeight> shape;
  std::vector<TemplateTexture> textures;
};

}  // namespace ossa
