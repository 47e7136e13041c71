#pragma once

#include <span>

#include "ossa/model/scene.h"

namespace ossa {

/// Whether the matrix does no more than rounding would.
bool is_nearly_identity(const Mat4& matrix);

/// Whether the node's own transform places a mesh, as it does where there is no skin.
bool shows_rigid_mesh(const Scene& scene, NodeIndex node);

/// Multiplies the vertices and morph deltas of each node's mesh by that node's matrix. A mesh that
/// nodes share is copied where their matrices differ; a mirrored one keeps its faces outward.
void transform_meshes(Scene& scene, std::span<const Mat4> by_node);

/// Multiplies the vertices of each skin's meshes by its matrix, and takes that out of its inverse
/// binds, so that nothing moves.
void transform_skinned_meshes(Scene& scene, std::span<const Mat4> by_skin);

/// Stores skinned vertices as they stand in the world in the bind pose, where exporters leave them
/// in centimetres or on their backs, and mends inverse binds that were left blank. Nothing moves.
void bake_bind_space(Scene& scene);

}  // namespace ossa
