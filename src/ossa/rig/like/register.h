#pragma once

#include "ossa/rig/like/like.h"
#include "ossa/rig/like/warp.h"

namespace ossa {

/// A rigged model in one pose, bent onto a mesh.
struct Likeness {
  Pose pose;            ///< Of the model.
  SkinSamples samples;  ///< Of the model in that pose, in its world.
  /// The model's weights, in which each joint also has a share of its children's.
  std::vector<Weights> weights;
  Quat turn;       ///< Makes the mesh stand and face as the model does.
  float size = 1;  ///< The mesh's over the model's.
  SkinWarp warp;   ///< Its points and changes lead from the model's world to the turned mesh's.
};

/// Tries every way for the mesh to lie that `bearing` allows, and the model's rest and bind poses.
/// It is an Error if either has no surface.
Likeness find_likeness(const Scene& mesh, const Scene& model, const MeshBearing& bearing);

}  // namespace ossa
