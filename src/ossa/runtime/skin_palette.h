#pragma once

#include <span>
#include <vector>

#include "ossa/model/scene.h"
#include "ossa/runtime/skin_kernel.h"

namespace ossa {

/// One transform of a palette: `world[node] * inverse_bind`, or the identity if there is no node.
struct PaletteSlot {
  NodeIndex node = none;
  Mat4 inverse_bind;
  Vec3 pivot{0};      ///< Where the joint lies in the mesh as it was modelled.
  int parent = none;  ///< The slot of its nearest ancestor in the same skin.
};

/// Appends one slot for each of the skin's joints, in their order.
void add_skin_slots(const Scene& scene, const Skin& skin, std::vector<PaletteSlot>& slots);

/// The memory in which a frame's palettes are worked out. Every call takes the slots that it was
/// made for, allocates nothing, and returns views that last until the next frame.
class SkinPalettes {
 public:
  explicit SkinPalettes(std::span<const PaletteSlot> slots);

  MatrixPalette pose(std::span<const PaletteSlot> slots, std::span<const Mat4> world,
                     bool with_normals);
  /// Splits the matrices of the last `pose` for dual quaternion skinning.
  DualPalette split(std::span<const PaletteSlot> slots, bool with_normals);

 private:
  std::vector<int> parents_first_;
  std::vector<Mat4> matrices_, normal_matrices_;
  std::vector<Mat4> stretches_, normal_stretches_;
  std::vector<DualQuat> rigids_;
};

}  // namespace ossa
