#pragma once

#include <array>
#include <span>
#include <vector>

#include "ossa/gear/checks/outfit.h"

namespace ossa::clipping {

/// What a smooth change to an item is solved on. Each vertex has a handle of its own, except that a
/// buckle or a rigid item has one in all. Handles are linked along edges, and across the gaps
/// between a sheet and its lining, pockets and trim.
struct Lattice {
  std::vector<VertexIndex> handles;  ///< Of each vertex.
  Neighbours links;
  std::vector<float> spacing;  ///< The mean length of each handle's links.
};

Lattice lattice_of(const Layer& item, float size);

/// A few numbers on each handle: an offset, or a change of each joint's weight.
struct Change {
  Change(const Lattice& lattice, std::size_t columns)
      : width(columns), values(columns * lattice.spacing.size()) {}

  std::span<float> of(std::size_t handle) { return {&values[handle * width], width}; }
  std::span<const float> of(std::size_t handle) const { return {&values[handle * width], width}; }

  std::size_t width;
  std::vector<float> values;
};

/// One point of the item must rise by `least_m` or more on one frame. Skinning is linear both in
/// offsets and in weights, so either lifts it by a sum of terms.
struct Demand {
  struct Term {
    int column = 0;
    float lift_m = 0;  ///< For each unit in that column.
    float step = 0;    ///< The change that is made there for each metre that is lacking.
  };

  std::array<VertexIndex, 3> handles{};
  Vec3 shares;
  std::vector<Term> terms;
  float least_m = 0;
  bool is_standing = false;  ///< The fault needs no pose to show.
};

/// How far a change lifts the demand's point.
float lift_of(const Demand& demand, const Change& change);

/// Carries `change` toward the least and smoothest that meets the demands: an obstacle problem for
/// a membrane on springs, by projected Jacobi steps. It dies away over about `reach_m`, and no
/// handle's grows longer than `most`. Demands that oppose each other are averaged (Cimmino, 1938),
/// so that cloth pinched in a fold stays there rather than crumpling.
void relax(const Lattice& lattice, std::span<const Demand> demands, float reach_m, float most,
           Change& change);

/// The change without the spike that each demand leaves. What that takes back shows in the next
/// rehearsal, and is then demanded on top.
Change polished(const Lattice& lattice, float reach_m, Change change);

}  // namespace ossa::clipping
