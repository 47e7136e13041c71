#include "ossa/pipeline/delivery/morphs.h"

#include "ossa/base/text.h"
#include "ossa/formats/gltf/vrm/expressions.h"
#include "ossa/model/morph_edit.h"
#include "ossa/model/pose.h"

namespace ossa {
namespace {

/// What one morph is worth to one mesh.
struct Worth {
  MorphIndex morph = none;
  int targets = 0;
  float reach_m = 0;   ///< Its largest offset.
  float played_m = 0;  ///< How far clips move a vertex with it.
};

/// The morphs of a mesh, the most useful first. Among those that no clip plays, a game still sets
/// the shapes, and may drive the correctives.
std::vector<Worth> rank_morphs(const Mesh& mesh, std::span<const Morph> morphs,
                               std::span<const float> travel) {
  std::vector<Worth> ranking;
  for (std::size_t t = 0; t < mesh.targets.size(); ++t) {
    const MorphIndex morph = mesh.targets[t].morph;
    auto worth = std::ranges::find(ranking, morph, &Worth::morph);
    if (worth == ranking.end()) worth = ranking.insert(worth, {morph});
    ++worth->targets;
    for (const Surface& surface : mesh.surfaces) {
      for (const Vec3 offset : surface.deltas[t].positions) {
        worth->reach_m = std::max(worth->reach_m, length(offset));
      }
    }
    worth->played_m = worth->reach_m * travel[morph];
  }
  std::ranges::stable_sort(ranking, std::greater(), [&](const Worth& worth) {
    const MorphKind kind = morphs[worth.morph].kind;
    return std::tuple(worth.played_m, worth.reach_m > 0, kind == MorphKind::shape,
                      kind == MorphKind::corrective);
  });
  return ranking;
}

void drop_idle_channels(Scene& scene) {
  std::vector<bool> shapes(scene.morphs.size());
  for (const Mesh& mesh : scene.meshes) {
    for (const MorphTarget& target : mesh.targets) shapes[target.morph] = true;
  }
  for (Clip& clip : scene.clips) {
    std::erase_if(clip.morph_channels, [&](const MorphChannel& it) { return !shapes[it.morph]; });
  }
}

}  // namespace

std::vector<float> morph_travel(const Scene& scene) {
  std::vector<float> travel(scene.morphs.size());
  for (const Clip& clip : scene.clips) {
    for (const auto& [morph, curve] : clip.morph_channels) {
      for (const float time : curve.times) {
        const float away = sample_scalar(curve, time) - scene.morphs[morph].rest_weight;
        travel[morph] = std::max(travel[morph], std::abs(away));
      }
    }
  }
  return travel;
}

void limit_morphs(Scene& scene, int most, Changes& changes, Warnings& warnings) {
  const std::vector<float> travel = morph_travel(scene);
  const std::vector<float> rest_weights = morph_weights_at(scene, nullptr, 0);
  for (Mesh& mesh : scene.meshes) {
    if (std::ssize(mesh.targets) <= most) continue;
    const std::vector<MorphTarget> before = mesh.targets;
    std::vector<std::string> removed;
    std::vector<std::string> played;
    std::vector<std::string> shapes;
    for (int room = most; const Worth& worth : rank_morphs(mesh, scene.morphs, travel)) {
      if (worth.targets <= room) {
        room -= worth.targets;
        continue;
      }
      freeze_morph(mesh, worth.morph, rest_weights);
      removed.push_back(scene.morphs[worth.morph].name);
      if (worth.played_m > 0) played.push_back(removed.back());
      if (worth.reach_m > 0 && scene.morphs[worth.morph].kind == MorphKind::shape) {
        shapes.push_back(removed.back());
      }
    }
    gltf::rebind_expressions(scene, static_cast<MeshIndex>(&mesh - scene.meshes.data()), before);
    drop_idle_channels(scene);
    changes.push_back(
        {"morphs", fmt::format("mesh \"{}\" keeps {} morph targets; frozen at rest: {}", mesh.name,
                               mesh.targets.size(), join(removed))});
    for (const auto& [names, loss] : {std::pair(played, "clips no longer move"),
                                      std::pair(shapes, "it no longer takes the shapes")}) {
      if (names.empty()) continue;
      warn(warnings, "mesh \"{}\" may have only {} morph targets, so {} {}", mesh.name, most, loss,
           join(names));
    }
  }
}

}  // namespace ossa
