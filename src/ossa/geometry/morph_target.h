#pragma once

#include <map>
#include <span>

#include "ossa/geometry/weld.h"

namespace ossa {

/// Adds morphs to a scene whose vertices and faces do not change meanwhile.
class MorphAdder {
 public:
  explicit MorphAdder(Scene& scene) : scene_(scene) {}

  /// The morph moves each vertex by its offset, and turns its normal with the faces round it.
  /// Offsets are in the order of `skin_points`, each in its mesh's own space, before skinning.
  /// Those under `least` count as none, and a mesh that nothing moves gets no target.
  MorphIndex add(Morph morph, std::span<const Vec3> offsets, float least = 0);

 private:
  /// Copies of a point are one here, so that they turn alike and seams stay unseen.
  struct Unmoved {
    WeldedMesh mesh;
    std::vector<Vec3> normals;
  };
  const Unmoved& unmoved(MeshIndex mesh);
  void add_target(MeshIndex index, MorphIndex morph, std::span<const Vec3> offsets, float least);

  Scene& scene_;
  std::map<MeshIndex, Unmoved> unmoved_;
};

inline MorphIndex add_morph(Scene& scene, Morph morph, std::span<const Vec3> offsets,
                            float least = 0) {
  return MorphAdder(scene).add(std::move(morph), offsets, least);
}

}  // namespace ossa
