#include "ossa/rig/convert/placement.h"

#include <glm/gtc/matrix_inverse.hpp>

#include "ossa/formats/gltf/carry.h"
#include "ossa/model/pose.h"
#include "ossa/model/shape.h"
#include "ossa/model/skin_points.h"
#include "ossa/rig/convert/mesh_space.h"
#include "ossa/rig/convert/rehang.h"

namespace ossa {
namespace {

/// The objects that only group others or show a mesh, and that nothing moves. Their transforms can
/// go into what they hold.
std::vector<bool> find_fixed_holders(const Scene& scene, std::span<const Mat4> world) {
  std::vector<bool> fixed(scene.nodes.size());
  for (const Node& node : scene.nodes) {
    if (node.parent != none) fixed[node.parent] = true;
  }
  for (std::size_t n = 0; n < fixed.size(); ++n) {
    const Node& node = scene.nodes[n];
    fixed[n] = (fixed[n] || node.mesh != none) && node.kind == NodeKind::object &&
               !node.is_socket && std::isnormal(determinant(Mat3(world[n])));
  }
  for (const Clip& clip : scene.clips) {
    for (const NodeChannel& channel : clip.channels) fixed[channel.node] = false;
  }
  for (std::size_t n = 0; n < fixed.size(); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (parent != none && !fixed[parent]) fixed[n] = false;
  }
  return fixed;
}

/// The lengths that a VRM gives in metres, outside any node's transform.
void scale_vrm_lengths(Scene& scene, float scale) {
  constexpr std::string_view places[] = {"/extensions/VRMC_springBone/colliders/*/shape/*/offset/*",
                                         "/extensions/VRMC_springBone/colliders/*/shape/*/tail/*",
                                         "/extensions/VRMC_springBone/colliders/*/shape/*/radius",
                                         "/extensions/VRMC_springBone/springs/*/joints/*/hitRadius",
                                         "/extensions/VRMC_vrm/lookAt/offsetFromHeadBone/*"};
  if (scale == 1 || scene.carried.json.find("VRMC_") == std::string::npos) return;
  gltf::Json root = gltf::reopen(scene.carried);
  for (const std::string_view place : places) {
    root.each_match(place, [&](const std::string&, gltf::Json& value) {
      if (float metres = 0; value.read(metres)) value = metres * scale;
    });
  }
  gltf::recarry(scene.carried, std::move(root), scene.nodes.size());
}

}  // namespace

Bounds posed_bounds(const Scene& scene, std::span<const Transform> local) {
  Scene shaped = scene;
  bake_shape(shaped);
  const std::vector<Mat4> world = world_matrices(scene, local);
  Bounds bounds;
  for (const SkinPoint& point : skin_points(shaped, world)) bounds.add(point.position);
  if (!bounds.empty()) return bounds;
  for (const Mat4& node : world) bounds.add(Vec3(node[3]));
  return bounds;
}

void place_scene(Scene& scene, const Transform& placement) {
  bake_bind_space(scene);
  const Mat4 matrix = to_matrix(placement);
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  const std::vector<bool> fixed = find_fixed_holders(scene, world);
  std::vector<Hanging> hangings = hangings_of(scene);
  std::vector<Mat4> into_vertices(scene.nodes.size());
  for (NodeIndex n = 0; n < std::ssize(hangings); ++n) {
    const Mat4 placed = matrix * world[n];
    const bool is_rigid = shows_rigid_mesh(scene, n);
    if (fixed[n] || is_rigid) {
      const Mat4 taken = fixed[n] ? placed : to_matrix({.scale = placement.scale});
      hangings[n].change = glm::affineInverse(taken);
      if (is_rigid) into_vertices[n] = taken;
    } else {
      hangings[n].change = change_to_axes(placed, to_transform(placed).rotation);
    }
  }
  rehang(scene, hangings, matrix);
  transform_meshes(scene, into_vertices);
  transform_skinned_meshes(scene, std::vector(scene.skins.size(), matrix));
  scale_vrm_lengths(scene, placement.scale.x);
}

}  // namespace ossa
