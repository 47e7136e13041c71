#include "ossa/geometry/morph_target.h"

#include "ossa/geometry/topology.h"

namespace ossa {

const MorphAdder::Unmoved& MorphAdder::unmoved(MeshIndex mesh) {
  const auto [found, is_new] = unmoved_.try_emplace(mesh);
  Unmoved& it = found->second;
  if (is_new) {
    const Scene alone{.nodes = {{.mesh = 0}}, .meshes = {scene_.meshes[mesh]}};
    it.mesh = weld_scene(alone, std::array{Mat4(1)});
    it.normals = vertex_normals(it.mesh.positions, it.mesh.triangles);
  }
  return it;
}

void MorphAdder::add_target(MeshIndex index, MorphIndex morph, std::span<const Vec3> offsets,
                            float least) {
  const auto moves = [&](Vec3 offset) { return dot(offset, offset) > square(least); };
  if (std::ranges::none_of(offsets, moves)) return;
  const auto& [skin, before] = unmoved(index);
  std::vector<Vec3> moved = skin.positions;
  for (std::size_t v = 0; v < moved.size(); ++v) moved[v] += offsets[skin.first[v]];
  const std::vector<Vec3> after = vertex_normals(moved, skin.triangles);

  Mesh& mesh = scene_.meshes[index];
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
      const Quat turn = turn_between(before[skin.welded[i]], after[skin.welded[i]]);
      normals.push_back(turn * surface.normals[v] - surface.normals[v]);
    }
    surface.deltas.push_back({std::move(vertices), std::move(positions), std::move(normals)});
  }
}

MorphIndex MorphAdder::add(Morph morph, std::span<const Vec3> offsets, float least) {
  const MorphIndex index = std::ssize(scene_.morphs);
  scene_.morphs.push_back(std::move(morph));
  std::vector<bool> done(scene_.meshes.size());
  for (const Node& node : scene_.nodes) {
    if (node.mesh == none) continue;
    const Mesh& mesh = scene_.meshes[node.mesh];
    std::size_t count = 0;
    for (const Surface& surface : mesh.surfaces) count += surface.positions.size();
    if (!done[node.mesh]) add_target(node.mesh, index, offsets.first(count), least);
    done[node.mesh] = true;
    offsets = offsets.subspan(count);
  }
  return index;
}

}  // namespace ossa
