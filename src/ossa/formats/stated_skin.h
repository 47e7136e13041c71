#pragma once

#include <vector>

#include "ossa/model/scene.h"

namespace ossa {

// FBX and USD state a rule of skinning for each mesh, where a Scene has one for all.

/// For a reader that has given dual shares to every mesh that is not linear: sets the simplest rule
/// that skins each mesh as stated, and keeps the shares only if that rule needs them.
void settle_skinning(Scene& scene);

/// The simplest rule that skins this mesh as the scene does.
Skinning skinning_of(const Scene& scene, const Mesh& mesh);

inline float dual_share_at(const Surface& surface, VertexIndex vertex) {
  return surface.dual_shares.empty() ? 0 : surface.dual_shares[vertex];
}

/// The value of each of a surface's vertices, given that of each point of the file's mesh.
std::vector<float> by_vertex(const Surface& surface, std::span<const float> by_point);

/// What Influences::stated_sums holds: the sums, or nothing if they are all 1 but for rounding.
Shared<float> sums_worth_stating(std::vector<float> sums);

}  // namespace ossa
