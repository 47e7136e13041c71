#pragma once

#include <span>
#include <vector>

#include "ossa/model/skin_points.h"

namespace ossa {

/// What a vertex has besides its place, as numbers that the simplifier keeps from changing across
/// the surface (Hoppe, "New quadric metric for simplifying meshes with appearance attributes",
/// 1999). Each is scaled by how much it matters.
struct VertexTraits {
  Vec3 normal{0};
  Vec2 uv{0};
  Vec3 color{0};
  /// Any number of joints fit in six numbers, as each joint is given a direction of its own there.
  std::array<Vec3, 2> weights{};
  /// Peaks where joints share the skin. Even weights that change evenly need edges there to bend.
  float sharing = 0;
  std::array<Vec3, 2>
      morphs{};  ///< The deltas of the expressions, and of the other morphs, summed.

  bool operator==(const VertexTraits&) const = default;
};

/// For each of the scene's `skin_points`.
std::vector<VertexTraits> vertex_traits(const Scene& scene, std::span<const SkinPoint> points);

}  // namespace ossa
