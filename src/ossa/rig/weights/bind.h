#pragma once

#include <optional>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/weights.h"

namespace ossa {

/// Where the bone of a joint without children ends.
struct BoneEnd {
  NodeIndex joint = none;
  Vec3 position{0};  ///< In the world, in the bind pose.
};

struct BindOptions {
  /// The body, if the caller knows it. Otherwise it is searched for, and need not be found.
  std::optional<Humanoid> body;
  /// Any other leaf's bone runs on until it meets the skin.
  std::vector<BoneEnd> ends;
  /// Empty, or for each vertex in the order of `skin_points` whether it is no part of the figure,
  /// as a backdrop is not. Such vertices affect no others, and go with the topmost joint.
  std::vector<bool> ignored;
};

struct BindReport {
  std::size_t vertices = 0;
  int joints = 0;  ///< That move skin.
  int shells = 0;
  int rigid_shells = 0;
  std::size_t mirrored_vertices = 0;
};

/// Skins every mesh to the scene's joints as they stand in the bind pose, which is the rest pose of
/// a scene without a skin. Earlier weights are replaced; vertices, nodes and clips stay as they
/// are, and so does a prop that hangs from a joint. Each vertex gets one to four influences.
/// A scene with no joint or no vertex is an Error.
BindReport bind_skin(Scene& scene, const BindOptions& options, Warnings& warnings);

/// The last step of `bind_skin`, for weights from elsewhere: gives the meshes skins over all joints
/// and stores `weights`, which are in the order of `skin_points`.
void attach_skin(Scene& scene, std::span<const Weights> weights);

/// The scene's humanoid, if it is built like a person. A dragon has the limbs of one, but what
/// suits a person's hips and head does not suit it.
std::optional<Humanoid> find_upright_body(const Scene& scene);

/// Every node that the file calls a joint or that a skin binds, parents first.
std::vector<NodeIndex> joints_of(const Scene& scene);

}  // namespace ossa
