#pragma once

#include <string>
#include <vector>

#include "ossa/gear/checks/triangle_tree.h"
#include "ossa/gear/wearer.h"
#include "ossa/model/wear.h"

namespace ossa::clipping {

/// The skin, or one item. All but its positions and weights stays true while it is being fixed.
struct Layer {
  std::string name;
  NodeIndex node = none;
  Wear wear;
  WeldedMesh mesh;  ///< With no morph, in the wearer's world, and wound to face outward.
  TriangleTree tree;
  /// For each triangle, the one beyond the edge opposite each corner, or `none`.
  std::vector<std::array<int, 3>> beyond;
  /// For each vertex, the far edge of each triangle round it, counter-clockwise: two items an edge.
  Neighbours fans;

  // One value for each vertex.
  std::vector<VertexIndex> sources;  ///< In a Skinner's output.
  std::vector<Weights> weights;      ///< A rigid mesh follows its node.
  std::vector<NodeIndex> owners;     ///< The heaviest joint.
  std::vector<bool> faces_out;       ///< Not so on a lining, or the side of a bag that rests.

  // One value for each vertex of the skin; empty on the skin itself.
  std::vector<bool> claims;  ///< It was recorded as covered.
  std::vector<bool> lacks;   ///< It was, but with no morph and no clip there is nothing over it.
};

/// A body and what it wears.
struct Outfit {
  Wearer wearer;
  /// The skin, and then the items from the inside out. Held items are no part of it: a hand closes
  /// into a grip, and was never under it.
  std::vector<Layer> layers;
  std::vector<int> regions;  ///< Of each node; see region.h.

  /// Lengths here suit a body of 1.75 m, and are multiplied by this.
  float size() const { return wearer.size(); }
};

inline constexpr int skin_layer = 0;
/// Cloth further than this along a normal has nothing to do with the skin. A skirt's far side is
/// about so far from the inside of a thigh.
inline constexpr float far_m = 0.3f;
/// A ray that starts on a layer clears its faces there after this.
inline constexpr float own_faces_m = 1e-4f;

Outfit outfit_of(const Scene& scene, const Humanoid& body);

}  // namespace ossa::clipping
