#pragma once

#include <vector>

#include "ossa/rig/weights/sources.h"

namespace ossa::binding {

/// One shell of the proxy, and what it is to the figure.
struct Piece {
  std::vector<VertexIndex> vertices;
  std::vector<Triangle> triangles;  ///< Counting in `vertices`.
  float area = 0;
  float bare_area = 0;
  /// It is the innermost layer over much of its area: skin, or clothes with no body under them.
  bool is_base = false;
  bool is_rigid = false;
  BoneIndex owner = none;  ///< A bone that takes it whatever is beneath: an eye, or the head.
};

/// In the order of the proxy's shells.
std::vector<Piece> find_pieces(const Proxy& mesh, std::span<const Bone> bones,
                               std::span<const Source> sources);

/// Weights for the proxy. Base pieces are solved one by one, the largest first, and then the rest.
/// Each is drawn to the weights of those before it where it lies on them.
std::vector<Weights> solve_pieces(const Proxy& mesh, std::span<const Bone> bones,
                                  std::span<const Source> sources, std::span<const Piece> pieces);

}  // namespace ossa::binding
