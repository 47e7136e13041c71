#include "ossa/model/morph_edit.h"

#include "ossa/model/pose.h"

namespace ossa {
namespace {

void freeze(Surface& surface, const MorphDeltas& deltas, float weight) {
  std::vector<Vec3> positions = surface.positions.copy();
  std::vector<Vec3> normals = surface.normals.copy();
  for (std::size_t i = 0; i < deltas.vertices.size(); ++i) {
    const VertexIndex vertex = deltas.vertices[i];
    positions[vertex] += weight * deltas.positions[i];
    if (normals.empty() || deltas.normals.empty()) continue;
    normals[vertex] = unit(normals[vertex] + weight * deltas.normals[i], normals[vertex]);
  }
  surface.positions = std::move(positions);
  surface.normals = std::move(normals);
}

}  // namespace

void freeze_morph(Mesh& mesh, MorphIndex morph, std::span<const float> rest_weights) {
  std::vector<float> weights(mesh.targets.size());
  target_weights(mesh, rest_weights, weights);
  for (auto t = std::ssize(weights) - 1; t >= 0; --t) {
    if (mesh.targets[t].morph != morph) continue;
    for (Surface& surface : mesh.surfaces) {
      if (weights[t] != 0) freeze(surface, surface.deltas[t], weights[t]);
      surface.deltas.erase(surface.deltas.begin() + t);
    }
    mesh.targets.erase(mesh.targets.begin() + t);
  }
}

void remove_morphs(Scene& scene, MorphKind kind) {
  const std::vector<float> rest_weights = morph_weights_at(scene, nullptr, 0);
  std::vector<MorphIndex> remap;
  remap.reserve(scene.morphs.size());
  MorphIndex kept = 0;
  for (const Morph& morph : scene.morphs) remap.push_back(morph.kind == kind ? none : kept++);
  for (Mesh& mesh : scene.meshes) {
    for (MorphIndex m = 0; m < std::ssize(remap); ++m) {
      if (remap[m] == none) freeze_morph(mesh, m, rest_weights);
    }
    for (MorphTarget& target : mesh.targets) target.morph = remap[target.morph];
  }
  for (Clip& clip : scene.clips) {
    for (MorphChannel& channel : clip.morph_channels) channel.morph = remap[channel.morph];
    std::erase_if(clip.morph_channels, [](const MorphChannel& it) { return it.morph == none; });
  }
  std::erase_if(scene.morphs, [&](const Morph& morph) { return morph.kind == kind; });
}

}  // namespace ossa
