#pragma once

#include <string>
#include <vector>

#include "ossa/gear/wearer.h"
#include "ossa/model/wear.h"

namespace ossa {

/// A piece of gear while it is being fitted. Stages move `shape.positions` and fill in the rest;
/// normals and tangents are turned to suit when it is added to a scene.
struct GearItem {
  Scene source;  ///< What it was read from, which has its materials.
  Mesh mesh;     ///< Its name, and all its surfaces as they were modelled.
  Wear wear;

  /// The mesh's vertices, surface after surface, welded. In the end: on the Wearer, in its world.
  WeldedMesh shape;
  /// Parallel to Wearer::morphs: its positions on each, in that morph's world. Where a list is
  /// empty or missing, the item keeps its shape and goes only where its joints take it.
  std::vector<std::vector<Vec3>> morphed;

  /// A skinned item has weights for each welded vertex, on the wearer's nodes.
  std::vector<Weights> weights;
  /// An item without weights hangs from this node, most often a socket,
  NodeIndex holder = none;
  /// with its own origin and axes here.
  Transform in_holder;
};

/// All the meshes of a scene as one item, where they stand at rest. Its own morphs are folded in at
/// their rest weights. A scene without faces is an Error.
GearItem item_from(Scene source, std::string name);

/// Adds the item as one mesh on a node of its own, under a name that no other node has. Its morph
/// targets are the body's, in the same order. Nothing else in the scene moves or is renumbered.
NodeIndex add_item(Scene& scene, const Wearer& wearer, const GearItem& item);

/// An item of the scene in the form that is easy to edit, with its positions on every morph.
GearItem worn_item(const Scene& scene, const Wearer& wearer, NodeIndex node);
/// Stores the positions, weights and `wear` of an item that `worn_item` gave for this node.
void update_item(Scene& scene, const Wearer& wearer, NodeIndex node, const GearItem& item);

/// The item's positions on one of the wearer's morphs.
inline const std::vector<Vec3>& positions_on(const GearItem& item, std::size_t morph) {
  const bool has_own = morph < item.morphed.size() && !item.morphed[morph].empty();
  return has_own ? item.morphed[morph] : item.shape.positions;
}

/// A layer above everything that the scene wears.
int next_layer(const Scene& scene);

}  // namespace ossa
