#include "ossa/rig/lod_traits.h"

#include "ossa/model/weights.h"

namespace ossa {
namespace {

// A trait that is out by 1 over a triangle costs as much as moving it by its own width.
constexpr float normal_worth = 0.3f;
constexpr float uv_worth = 1;
constexpr float color_worth = 0.5f;
constexpr float weight_worth = 0.5f;
constexpr float sharing_worth = 1;
constexpr float morph_worth = 2;  ///< Of the largest delta.

/// Unit vectors that are far apart for numbers that are close (Roberts's R2 sequence).
Vec3 scattered(int number) {
  const float z = 2 * std::fmod(0.7548777f * number, 1.0f) - 1;
  const float angle = 2 * pi * std::fmod(0.5698403f * number, 1.0f);
  return {std::sqrt(1 - z * z) * Vec2(std::cos(angle), std::sin(angle)), z};
}

void add_morphs(const Scene& scene, const Mesh& mesh, const Surface& surface,
                std::span<VertexTraits> traits) {
  for (std::size_t t = 0; t < surface.deltas.size(); ++t) {
    const MorphIndex morph = mesh.targets[t].morph;
    const int group = scene.morphs[morph].kind == MorphKind::expression ? 0 : 1;
    // Each is turned its own way, so that opposites such as "smile" and "frown" do not cancel.
    const Quat turn = turn_about(scattered(morph + 1), pi / 2);
    const MorphDeltas& deltas = surface.deltas[t];
    for (std::size_t i = 0; i < deltas.vertices.size(); ++i) {
      traits[deltas.vertices[i]].morphs[group] += turn * deltas.positions[i];
    }
  }
}

void scale_morphs(std::span<VertexTraits> traits) {
  for (const int group : {0, 1}) {
    float largest = 0;
    for (const VertexTraits& it : traits) largest = std::max(largest, length(it.morphs[group]));
    if (largest == 0) continue;
    for (VertexTraits& it : traits) it.morphs[group] *= morph_worth / largest;
  }
}

}  // namespace

std::vector<VertexTraits> vertex_traits(const Scene& scene, std::span<const SkinPoint> points) {
  const std::vector<Weights> weights = skin_weights(scene);
  std::vector<VertexTraits> traits(points.size());
  for (std::size_t v = 0; v < points.size(); ++v) {
    const Mesh& mesh = scene.meshes[scene.nodes[points[v].node].mesh];
    const Surface& surface = mesh.surfaces[points[v].surface];
    const VertexIndex own = points[v].vertex;
    if (own == 0) add_morphs(scene, mesh, surface, std::span(traits).subspan(v));
    VertexTraits& it = traits[v];
    if (!surface.normals.empty()) it.normal = normal_worth * surface.normals[own];
    if (!surface.uvs.empty() && !surface.uvs[0].empty()) it.uv = uv_worth * surface.uvs[0][own];
    if (!surface.colors.empty() && !surface.colors[0].empty()) {
      it.color = color_worth * Vec3(surface.colors[0][own]);
    }
    for (const auto [joint, weight] : weights[v]) {
      it.weights[0] += weight_worth * weight * scattered(joint + 1);
      it.weights[1] += weight_worth * weight * scattered(7 * joint + 3);
      it.sharing += sharing_worth * weight * (1 - weight);
    }
  }
  scale_morphs(traits);
  return traits;
}

}  // namespace ossa
