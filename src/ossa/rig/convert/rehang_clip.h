#pragma once

#include <span>
#include <vector>

#include "ossa/rig/convert/rehang.h"

namespace ossa {

/// The way from a node's new parent to the node, through the hierarchy as it was.
struct Route {
  NodeIndex node = none;
  std::vector<NodeIndex> up;    ///< From the new parent to below the ancestor that they share.
  std::vector<NodeIndex> down;  ///< From the old parent to below that ancestor.
  Mat4 before{1};               ///< Undoes the new parent's change, or places a topmost node.
  Mat4 after{1};                ///< The node's own change.

  /// From the old parent's space to the new one's; `local(n)` gives a node's old transform.
  template <class Local>
  Mat4 between_parents(const Local& local) const {
    const auto product = [&](const std::vector<NodeIndex>& path) {
      Mat4 matrix(1);
      for (const NodeIndex n : path) matrix = to_matrix(local(n)) * matrix;
      return matrix;
    };
    return before * inverse(product(up)) * product(down);
  }

  template <class Local>
  Transform new_local(const Local& local) const {
    return to_transform(between_parents(local) * to_matrix(local(node)) * after);
  }
};

/// The clip's channels for the nodes as they will hang. `scene` is still as it was, and `routes`
/// has each node whose local transform changes.
std::vector<NodeChannel> rehung_channels(const Scene& scene, const Clip& clip,
                                         std::span<const Route> routes,
                                         std::span<const Transform> new_rest);

}  // namespace ossa
