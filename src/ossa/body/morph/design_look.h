#pragma once

#include <optional>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/body/morph/design.h"
#include "ossa/render/texture.h"

namespace ossa::morphing {

/// What a surface looks like at one point.
struct SkinLook {
  Vec4 color{1};  ///< Linear.
  Vec3 normal;    ///< On the stage, with any normal map applied.
  float roughness = 1;
  float metallic = 0;
};

/// Where a texture's slot reads its image, for one of the mesh's UVs.
Vec2 mapped_uv(const TextureUse& use, Vec2 uv);

/// The axes of a glTF normal map on a triangle: the image's right and up, and then `normal`.
Mat3 tangent_frame(const std::array<Vec3, 3>& corners, const std::array<Vec2, 3>& uvs, Vec3 normal);

/// Reads a design's materials at points near its outer skin, from any number of threads.
class DesignLook {
 public:
  /// The design and its skin must outlive this.
  DesignLook(const Design& design, const OuterSkin& skin, Warnings& warnings);

  /// At the nearest point that faces the same way. Textures are averaged over about `area_m2`.
  std::optional<SkinLook> near(Vec3 point, Vec3 normal, float area_m2) const;

 private:
  /// A triangle as its surface has it, with seams and all.
  struct Face {
    const Surface* surface = nullptr;
    Triangle corners{};
    std::size_t first_point = 0;  ///< Of the surface, in the order of `skin_points`.
  };

  const Design& design_;
  const OuterSkin& skin_;
  std::vector<Face> faces_;  ///< Parallel to the skin's triangles, corner for corner.
  std::vector<Mat3> to_world_;
  std::vector<std::shared_ptr<const MipLevels>> images_;
};

}  // namespace ossa::morphing
