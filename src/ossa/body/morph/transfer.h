#pragma once

#include <string>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/body/morph/quality.h"

namespace ossa {

struct MorphTransfer {
  std::vector<std::string> morphs;  ///< Those that were carried.
  /// How well the two meshes could be laid on each other, if either is a rigged humanoid.
  std::optional<MorphQuality> quality;
};

/// Gives `scene` the morphs of `source`, with their names, kinds, in-betweens and joint offsets. A
/// rigged humanoid is posed and shaped to lie on the other mesh first; two other meshes, such as
/// heads, must face the same way. Morphs of the same names are replaced, and must be at weight 0.
MorphTransfer transfer_morphs(Scene& scene, const Scene& source, Warnings& warnings);

}  // namespace ossa
