#pragma once

#include <array>
#include <span>
#include <vector>

#include "ossa/model/scene.h"

namespace ossa {

/// The yardsticks for the Skinner: loops without intrinsics, over vertices that are packed once
/// with four influences each, the heaviest first. Takes a scene whose meshes all have one skin, and
/// normals.
class ScalarSkin {
 public:
  explicit ScalarSkin(const Scene& scene);

  /// The loop as it is usually written: blend four matrices, and transform by the result.
  void deform(std::span<const Mat4> world, std::span<Vec3> out_positions,
              std::span<Vec3> out_normals);
  /// The same sums, arranged so that the compiler turns them into four-wide vector code.
  void deform_tuned(std::span<const Mat4> world, std::span<Vec3> out_positions,
                    std::span<Vec3> out_normals);
  /// Dual quaternion skinning as it is usually written, for joints that are not scaled.
  void deform_dual(std::span<const Mat4> world, std::span<Vec3> out_positions,
                   std::span<Vec3> out_normals);

 private:
  struct Vertex {
    Vec3 position;
    Vec3 normal;
    std::array<std::uint16_t, 4> joints{};
    std::array<float, 4> weights{};
  };

  void fill_palette(std::span<const Mat4> world);

  Skin skin_;
  std::vector<Vertex> vertices_;
  std::vector<Mat4> palette_;
  std::vector<std::array<Quat, 2>> duals_;  ///< Real and dual parts.
};

}  // namespace ossa
