#pragma once

#include <optional>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/body/morph/base.h"

namespace ossa {

/// How tall a design is taken to be.
struct DesignHeight {
  enum class Rule {
    automatic,  ///< Its own height if that is near the base's; otherwise its unit is unknown.
    own,
    base,
    stated,
  };

  Rule rule = Rule::automatic;
  float metres = 0;  ///< For `stated`.
};

namespace morphing {

/// A mesh whose shape a base is to take, standing on the stage where the base does.
struct Design {
  Scene scene;              ///< With its morphs folded in at their rest weights.
  std::vector<Mat4> world;  ///< Its bind pose.
  Mat4 to_stage;
  WeldedMesh mesh;  ///< Without the triangles of stray parts.
  float height = 0;
  bool rescaled = false;
  int stray_parts = 0;
  RolePoints roles;     ///< Empty for a bare mesh with the base's topology, which needs none.
  bool rigged = false;  ///< Whether its joints are an artist's rather than a guess.
  /// If it has the base's topology, its vertex for each of the base's.
  std::vector<VertexIndex> twins;
};

/// Finds which way the mesh stands and where its joints are, and drops what is not part of it.
Design place_design(const MorphBase& base, Scene scene, DesignHeight height, Warnings& warnings);

}  // namespace morphing
}  // namespace ossa
