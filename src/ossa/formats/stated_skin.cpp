#include "ossa/formats/stated_skin.h"

namespace ossa {
namespace {

/// Which of the two rules some vertices have a part of.
struct RulesInUse {
  bool linear = false;
  bool dual = false;

  void add(const Mesh& mesh) {
    for (const Surface& surface : mesh.surfaces) {
      if (surface.influences.empty()) continue;
      linear |= surface.dual_shares.empty();
      for (const float share : surface.dual_shares) {
        linear |= share < 1;
        dual |= share > 0;
      }
    }
  }
  Skinning simplest() const {
    if (!dual) return Skinning::linear;
    return linear ? Skinning::blend : Skinning::dual;
  }
};

}  // namespace

void settle_skinning(Scene& scene) {
  RulesInUse rules;
  for (const Mesh& mesh : scene.meshes) rules.add(mesh);
  scene.skinning = rules.simplest();
  for (Mesh& mesh : scene.meshes) {
    for (Surface& surface : mesh.surfaces) {
      if (scene.skinning != Skinning::blend) {
        surface.dual_shares = {};
      } else if (!surface.influences.empty() && surface.dual_shares.empty()) {
        // Stated to be linear, which is not the same as having no shares yet.
        surface.dual_shares = std::vector(surface.positions.size(), 0.0f);
      }
    }
  }
}

Skinning skinning_of(const Scene& scene, const Mesh& mesh) {
  if (scene.skinning != Skinning::blend) return scene.skinning;
  RulesInUse rules;
  rules.add(mesh);
  return rules.simplest();
}

std::vector<float> by_vertex(const Surface& surface, std::span<const float> by_point) {
  std::vector<float> values(surface.source_vertices.size());
  std::ranges::transform(surface.source_vertices, values.begin(),
                         [&](std::uint32_t point) { return by_point[point]; });
  return values;
}

Shared<float> sums_worth_stating(std::vector<float> sums) {
  constexpr float rounding = 1e-4f;  // Of a few weights printed to five or six places.
  const auto is_one = [](float sum) { return std::abs(sum - 1) <= rounding; };
  return std::ranges::all_of(sums, is_one) ? Shared<float>() : std::move(sums);
}

}  // namespace ossa
