#pragma once

#include "ossa/body/morph/bake.h"
#include "ossa/gear/wearer.h"

namespace ossa::tailoring {

/// The wearer and another whole figure, rigged or bare, ready to be registered as `ossa morph`
/// does.
struct FigurePair {
  FigurePair(const Scene& scene, const Wearer& wearer, Scene other, Warnings& warnings);

  Scene bare;  ///< The wearer's skin alone.
  morphing::MorphBase base;
  morphing::Design design;
  morphing::OuterSkin target;
  std::vector<VertexIndex> in_base;  ///< For each vertex of the wearer's skin.
};

/// The wearer's skin, vertex for vertex, as it lies on the other figure, in that figure's space.
std::vector<Vec3> skin_on_other(const FigurePair& pair);

}  // namespace ossa::tailoring
