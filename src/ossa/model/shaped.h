#pragma once

#include "ossa/model/morph_edit.h"

namespace ossa {

/// A copy whose vertices have the scene's shape, as its joints already do. For measuring with
/// `skin_points`, which applies no morph.
inline Scene shaped(Scene scene) {
  remove_morphs(scene, MorphKind::shape);
  return scene;
}

}  // namespace ossa
