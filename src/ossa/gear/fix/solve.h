#pragma once

#include <span>
#include <vector>

#include "ossa/gear/fix/rehearse.h"

namespace ossa::clipping {

// Each solver rehearses, relaxes a change against all that has been demanded so far, and repeats a
// few times. It returns the draft that rehearsed best, which may be the one that it was given.

struct Fitting {
  const Outfit& outfit;
  Lattice lattice;
  float margin_m = 0;
};

/// New weights for the places that clip because the item does not move as the flesh under it does,
/// as a skirt over a rising thigh. There it takes on some of that flesh's weights, as little as
/// will do. One set serves all shapes: `stored` has the item on each survey's.
std::vector<Weights> solve_weights(const Fitting& fitting, std::span<const Survey> surveys,
                                   std::span<const Draft> stored);

/// New positions on one shape, under `weights`. Clipping in a pose moves no vertex further than a
/// finger's width from `original`; beyond that, pushing makes a tent of it.
std::vector<Vec3> solve_offsets(const Fitting& fitting, const Survey& survey, Draft stored,
                                std::span<const Weights> weights, std::span<const Vec3> original);

inline Demand demand_at(const Lattice& lattice, const Touch& touch) {
  const auto [a, b, c] = touch.corners;
  return {{lattice.handles[a], lattice.handles[b], lattice.handles[c]}, touch.shares};
}

}  // namespace ossa::clipping
