#pragma once

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// Divides the body's skin into named patches by its bones: "head", "chest.front", "thigh.L.2". The
/// names are the same on every humanoid, and since each vertex holds its own, so are the regions on
/// every morph. Gear gets none. A scene that has patches keeps them, as items may refer to them.
void assign_patches(Scene& scene, const Humanoid& body);

}  // namespace ossa
