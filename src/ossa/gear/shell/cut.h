#pragma once

#include "ossa/formats/polygons/polygon_mesh.h"
#include "ossa/gear/garment/cloth.h"

namespace ossa::tailoring {

/// The covered part of the skin, cut through its faces along the hems. Each hem has a rim that
/// turns in toward the skin, which shows the cloth's thickness.
struct ShellCut {
  std::vector<MeshPoint> points;  ///< On the wearer's skin.
  std::size_t first_rim_point = 0;
  std::size_t first_rim_face = 0;
  /// Without points or normals. Faces have the UVs and materials of the skin's.
  PolygonMesh mesh;
};

/// `coverage` is above zero at the vertices that are covered.
ShellCut cut_shell(const Scene& scene, const Wearer& wearer, std::span<const float> coverage);

}  // namespace ossa::tailoring
