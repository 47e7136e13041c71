#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/model/edit.h"
#include "ossa/model/pose.h"

namespace ossa {

/// What the user knows of how the mesh lies.
struct MeshBearing {
  std::optional<Vec3> up;
  std::optional<Vec3> facing;
};

struct LikeFit {
  /// From 0 to 1: how well the model's shape could be bent onto the mesh, whether its joints then
  /// lie inside it, and whether its feet still stand.
  float confidence = 0;
  float gap = 0;     ///< Between the two shapes, as a share of their radius.
  float strain = 0;  ///< By how much the model's skin had to stretch or shrink, as a logarithm.
  std::vector<std::string> outside;  ///< Joints that left the body, and were brought back.
  std::vector<std::string> hanging;  ///< Feet of the model that do not reach the floor here.
  NodeRemap joints;                  ///< For each node of the model, its copy or `none`.
  Pose model_pose;                   ///< The pose of the model that answers to the mesh's.
};

/// Gives a mesh without joints the skeleton of a rigged model of the same kind of body, with its
/// names, hierarchy, axes, sockets and roles, but no weights yet. The mesh keeps its size, and is
/// made to stand and face as the model does.
LikeFit fit_like(Scene& scene, const Scene& model, const MeshBearing& bearing = {});

}  // namespace ossa
