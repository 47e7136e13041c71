#pragma once

#include <vector>

#include "ossa/gear/checks/moment.h"

namespace ossa::clipping {

/// A vertex of an inner layer that belongs under an outer one.
struct UnderVertex {
  VertexIndex vertex = 0;
  int triangle = none;  ///< Of the outer layer: the one over it when standing, if there is one.
  float depth = 0;      ///< How far behind it cloth is still within the flesh that it bounds.
  float area = 0;
};

/// A number of vertices, and their area when standing.
struct Extent {
  float count = 0;
  float area = 0;

  void add(const UnderVertex& it) {
    count += 1;
    area += it.area;
  }
};

/// Where one layer lies under another, on one shape.
struct Overlap {
  int inner = skin_layer;
  int outer = none;
  std::vector<UnderVertex> under;  ///< Ascending.
  /// What shares are taken of. Skin that faces other skin, as between toes, is watched in case it
  /// comes out, but is left out of this.
  Extent nearby;
};

/// The vertices that the outer layer claims, covers or already lets through in the standing pose.
/// Any other was never under it, like a hand that later sinks into a cuff or a pocket.
Overlap find_overlap(Moment& standing, int inner, int outer);

/// Every overlap in which the item is the outer layer, the skin's first, even if that is empty. Of
/// two items with one layer number, the outer is the one that covers more of the other.
std::vector<Overlap> overlaps_under(Moment& standing, int outer);

enum class Seen : char {
  covered,
  hidden,   ///< Not by the item, but by something else.
  through,  ///< The item is behind it, and nothing is in front.
  bare,     ///< The item is on neither side.
};

struct Sighting {
  Seen seen = Seen::bare;
  Vec3 normal;
  RayHit cloth;  ///< Where covered or through. `t` runs along the normal, and is negative behind.
};

/// Looks along the normal of each vertex of `overlap.under`. Layers above `outermost` hide nothing.
std::vector<Sighting> look(Moment& moment, const Overlap& overlap, int outermost);

}  // namespace ossa::clipping
