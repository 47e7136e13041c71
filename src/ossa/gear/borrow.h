#pragma once

#include <span>
#include <string>

#include "ossa/model/scene.h"

namespace ossa {

// Bringing parts of one scene into another.

/// Copies the materials of a mesh that came from `from`, with their textures and images, and
/// renumbers the mesh's. An image that `to` already has is shared.
void borrow_materials(Scene& to, const Scene& from, Mesh& mesh);

/// What a node of one scene has become in another.
struct BorrowedNode {
  NodeIndex node = none;
  Mat4 change{1};  ///< From the old node's space to the new one's.
  bool is_new = false;
};

/// Copies the VRM springs that swing new nodes, with the colliders that they meet.
void borrow_springs(Scene& to, const Scene& from, std::span<const BorrowedNode> nodes);

/// `wanted` if no node has that name; otherwise "wanted_2", "wanted_3" and so on.
std::string unused_node_name(const Scene& scene, const std::string& wanted);

}  // namespace ossa
