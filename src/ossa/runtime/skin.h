#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ossa/base/math.h"
#include "ossa/model/scene.h"
#include "ossa/runtime/skin_palette.h"

namespace ossa {

/// Where one surface, as one node shows it, lies in a Skinner's output.
struct SkinnedSurface {
  NodeIndex node = none;
  int surface = 0;  ///< In the node's mesh.
  std::size_t first_vertex = 0;
  std::size_t vertex_count = 0;
};

/// Poses every mesh of a scene: morphs first, then skinning by the scene's rule, with all
/// influences. A mesh without a skin follows its node. The Scene may go away.
///
/// One Skinner serves one thread. A copy shares the packed meshes and has working memory of its
/// own, so give each thread a copy.
class Skinner {
 public:
  explicit Skinner(const Scene& scene);

  /// Surface after surface, in node order, as `skin_points` lists them.
  std::span<const SkinnedSurface> surfaces() const;
  std::size_t vertex_count() const;

  /// Writes `vertex_count()` world positions and, unless `out_normals` is empty, as many unit
  /// normals: zero on a surface that has none. `world` has one matrix a node, and `morph_weights`
  /// one weight a morph, or is empty for no morphing. Allocates nothing.
  void deform(std::span<const Mat4> world, std::span<const float> morph_weights,
              std::span<Vec3> out_positions, std::span<Vec3> out_normals = {});

 private:
  struct Packed;

  std::span<const VertexBlock> morphed(std::size_t index, std::span<const float> morph_weights);

  std::shared_ptr<const Packed> packed_;
  SkinPalettes palettes_;
  std::vector<float> target_weights_;
  std::vector<VertexBlock> morphed_;
};

}  // namespace ossa
