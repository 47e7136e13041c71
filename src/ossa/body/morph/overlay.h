#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/body/morph/quality.h"

namespace ossa::morphing {

/// A scene and the source of its morphs, with their meshes laid on each other on the stage.
struct Overlay {
  WeldedMesh mesh;
  std::vector<Mat4> world;     ///< The scene's bind pose.
  std::vector<Mat3> to_world;  ///< For each vertex of `mesh`, from the stage to that world.

  WeldedMesh source;
  std::vector<Mat4> source_world;
  Mat3 source_to_stage;  ///< Before any pose.
  /// A source that is a rigged humanoid, and the pose in which it lies on the mesh.
  std::optional<MorphBase> source_body;
  SegmentPose source_pose;

  std::optional<MorphBase> body;  ///< The scene, if it is a rigged humanoid.
  std::optional<MorphQuality> quality;
};

/// Moves whichever is rigged, the source for preference. No morph of either may be in use.
Overlay lay_over(const Scene& scene, const Scene& source, Warnings& warnings);

/// How the source's vertices move as it lies, given how they and its nodes move in its own world.
/// A raised shoulder lifts an arm however that is held, so moves are posed, not merely turned.
std::vector<Vec3> laid_moves(const Overlay& overlay, std::span<const Vec3> vertex_moves,
                             std::span<const Vec3> node_moves);

/// How the scene's nodes move in its world, given the same of the source's. Joints that the source
/// lacks go by `skin_moves`, which are in the order of the scene's `skin_points`.
std::vector<Vec3> carry_joints(const Overlay& overlay, const Scene& scene, const Scene& source,
                               std::span<const Vec3> node_moves, std::span<const Vec3> skin_moves);

}  // namespace ossa::morphing
