#pragma once

#include <map>

#include "ossa/base/error.h"
#include "ossa/gear/wearer.h"

namespace ossa {

/// What a model of the wearer in clothes says about shells.
struct ShellLook {
  std::vector<float> bulk;  ///< For each vertex of the skin, how far the model stands off it.
  /// Materials with the model's colour, normals and roughness, baked onto the skin's UVs.
  Scene baked;
  std::map<MaterialIndex, MaterialIndex> in_place_of;  ///< By the material of the skin.
};

/// `dressed` may be rigged or bare, of any topology, unit and pose. Images are `size` pixels a
/// side.
ShellLook take_look(const Scene& scene, const Wearer& wearer, Scene dressed, int size,
                    Warnings& warnings);

}  // namespace ossa
