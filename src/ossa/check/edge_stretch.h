#pragma once

#include <span>
#include <vector>

#include "ossa/check/resting_skin.h"

namespace ossa {

/// An edge is bad outside these shares of its resting length, where a texture on it looks wrong.
inline constexpr float crushed_ratio = 0.45f;
inline constexpr float stretched_ratio = 1.8f;

struct SkinEdge {
  VertexIndex from = 0;
  VertexIndex to = 0;
  float per_rest_squared = 0;  ///< One over the square of its resting length.
};

/// Every edge once, in the order of its vertices. Left out are slivers, whose ratios are noise, and
/// the hands, whose folds crush many small edges in any grip. `body` may be null.
std::vector<SkinEdge> find_skin_edges(const Scene& scene, const Humanoid* body,
                                      const RestingSkin& rest);

struct EdgeDamage {
  float bad_share = 0;     ///< Of the edges, from 0 to 1.
  int worst = none;        ///< The bad edge whose length has changed most.
  float worst_growth = 0;  ///< By how many metres; negative if it is crushed.
};

// `points` are the posed vertices, as a Skinner gives them.

EdgeDamage measure_edges(std::span<const SkinEdge> edges, std::span<const Vec3> points);

/// For each vertex, the length over the resting length of its most distorted edge: 1 is unchanged.
std::vector<float> vertex_stretch(std::span<const SkinEdge> edges, std::span<const Vec3> points);

}  // namespace ossa
