#include "ossa/gear/item.h"

#include "ossa/base/error.h"
#include "ossa/base/parallel.h"
#include "ossa/formats/polygons/polygon_mesh.h"
#include "ossa/model/morph_edit.h"

namespace ossa {
namespace {

/// The same surface as a mirror shows it, facing outward again.
void mirror(Surface& surface) {
  const auto flip = [](auto& vectors, auto signs) {
    auto flipped = vectors.copy();
    for (auto& it : flipped) it *= signs;
    vectors = std::move(flipped);
  };
  flip(surface.positions, Vec3(-1, 1, 1));
  flip(surface.normals, Vec3(-1, 1, 1));
  flip(surface.tangents, Vec4(-1, 1, 1, -1));
  reverse_faces(surface);
}

/// `points` are the mesh's vertices.
WeldedMesh weld_item(const Mesh& mesh, std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  return weld(points, scene_triangles({.nodes = {{.mesh = 0}}, .meshes = {mesh}}),
              2e-6f * length(bounds.size()));
}

}  // namespace

GearItem item_from(Scene source, std::string name) {
  for (const MorphKind kind : {MorphKind::shape, MorphKind::expression, MorphKind::corrective}) {
    remove_morphs(source, kind);
  }
  const std::vector<Mat4> world = world_matrices(source, rest_pose(source).local);
  GearItem item{.mesh = {std::move(name)}};
  std::vector<NodeIndex> nodes;
  for (NodeIndex n = 0; n < std::ssize(source.nodes); ++n) {
    const Node& node = source.nodes[n];
    if (node.mesh == none) continue;
    nodes.push_back(n);
    for (Surface surface : source.meshes[node.mesh].surfaces) {
      if (node.skin == none && determinant(Mat3(world[n])) < 0) mirror(surface);
      surface.influences = {};
      surface.dual_shares = {};
      surface.patches = {};
      surface.carried = {};
      item.mesh.surfaces.push_back(std::move(surface));
    }
  }
  item.shape = weld_item(item.mesh, points_at_rest(source, nodes));
  if (item.shape.triangles.empty()) fail("has no faces; an item is a mesh of polygons");
  item.source = std::move(source);
  return item;
}

GearItem worn_item(const Scene& scene, const Wearer& wearer, NodeIndex node) {
  const std::array nodes{node};
  const Node& shown = scene.nodes[node];
  GearItem item{.source = scene, .mesh = scene.meshes[shown.mesh]};
  if (item.mesh.wear) item.wear = *item.mesh.wear;
  item.shape = weld_item(item.mesh, points_at_rest(standing_scene(scene, wearer.pose), nodes));
  item.morphed.resize(wearer.morphs.size());
  parallel_for(wearer.morphs.size(), [&](std::size_t m) {
    const Scene shaped = standing_scene(scene, wearer.pose, wearer.morphs[m].target);
    item.morphed[m] = at_welded(item.shape, points_at_rest(shaped, nodes));
  });
  if (shown.skin != none) {
    item.weights = at_welded(item.shape, weights_of(scene, nodes));
  } else {
    item.holder = shown.parent;
    item.in_holder = shown.rest;
  }
  return item;
}

int next_layer(const Scene& scene) {
  int highest = 0;
  for (const Mesh& mesh : scene.meshes) {
    if (mesh.wear) highest = std::max(highest, mesh.wear->layer);
  }
  return highest + 1;
}

}  // namespace ossa
