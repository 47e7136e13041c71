#include "ossa/geometry/morph_target.h"

#include "ossa/geometry/topology.h"
#include "ossa/geometry/weld.h"

namespace ossa {
namespace {

/// How the offsets turn the surface at each vertex of a mesh. Copies of a point turn alike, so that
/// seams stay unseen.
std::vector<Quat> surface_turns(const Mesh& mesh, std::span<const Vec3> offsets) {
  const WeldedMesh skin =
      weld_scene({.nodes = {{.mesh = 0}}, .meshes = {mesh}}, std::array{Mat4(1)});
  std::vector<Vec3> moved = skin.positions;
  for (std::size_t v = 0; v < moved.size(); ++v) moved[v] += offsets[skin.first[v]];
  const std::vector<Vec3> before = vertex_normals(skin.positions, skin.triangles);
  const std::vector<Vec3> after = vertex_normals(moved, skin.triangles);
  std::vector<Quat> turns;
  turns.reserve(offsets.size());
  for (const VertexIndex v : skin.welded) turns.push_back(turn_between(before[v], after[v]));
  return turns;
}

void add_target(Mesh& mesh, MorphIndex morph, std::span<const Vec3> offsets, float least) {
  const auto moves = [&](Vec3 offset) { return dot(offset, offset) > square(least); };
  if (std::ranges::none_of(offsets, moves)) return;
  const std::vector<Quat> turns = surface_turns(mesh, offsets);
  mesh.targets.push_back({morph});
  std::size_t i = 0;
  for (Surface& surface : mesh.surfaces) {
    std::vector<VertexIndex> vertices;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    for (VertexIndex v = 0; v < surface.positions.size(); ++v, ++i) {
      if (!moves(offsets[i])) continue;
      vertices.push_back(v);
      positions.push_back(offsets[i]);
      if (surface.normals.empty()) continue;
      normals.push_back(turns[i] * surface.normals[v] - surface.normals[v]);
    }
    surface.deltas.push_back({std::move(vertices), std::move(positions), std::move(normals)});
  }
}

}  // namespace

MorphIndex add_morph(Scene& scene, Morph morph, std::span<const Vec3> offsets, float least) {
  const MorphIndex index = std::ssize(scene.morphs);
  scene.morphs.push_back(std::move(morph));
  std::vector<bool> done(scene.meshes.size());
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    Mesh& mesh = scene.meshes[node.mesh];
    std::size_t count = 0;
    for (const Surface& surface : mesh.surfaces) count += surface.positions.size();
    if (!done[node.mesh]) add_target(mesh, index, offsets.first(count), least);
    done[node.mesh] = true;
    offsets = offsets.subspan(count);
  }
  return index;
}

}  // namespace ossa
