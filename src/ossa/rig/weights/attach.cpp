#include "ossa/model/pose.h"
#include "ossa/rig/weights/bind.h"

namespace ossa {
namespace {

/// From the mesh's own space to the world, if the node has a skin that moves any vertex.
std::optional<Mat4> skinned_placement(const Scene& scene, const Node& node,
                                      std::span<const Mat4> world) {
  if (node.skin == none) return std::nullopt;
  const Skin& skin = scene.skins[node.skin];
  for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
    if (surface.influences.items.empty()) continue;
    const std::uint32_t slot = surface.influences.items.front().joint;
    return world[skin.joints[slot]] * skin.inverse_binds[slot];
  }
  return std::nullopt;
}

/// Whether a mesh was hung from a joint on purpose. Exporters also put bodies under the topmost.
bool is_prop(const Scene& scene, std::span<const NodeIndex> joints, NodeIndex node) {
  int above = 0;
  for (; node != none; node = scene.nodes[node].parent) {
    above += std::ranges::binary_search(joints, node);
  }
  return above > 1;
}

bool same_placement(const Mat4& a, const Mat4& b) {
  const float tolerance = 1e-5f * (length(a[0]) + length(Vec3(a[3])));
  for (int column = 0; column < 4; ++column) {
    if (distance(a[column], b[column]) > tolerance) return false;
  }
  return true;
}

/// Adds the joints that `skin` lacks, and binds them all anew.
Skin over_all_joints(Skin skin, std::span<const NodeIndex> joints, std::span<const Mat4> world,
                     const Mat4& placement) {
  std::vector<bool> present(world.size());
  for (const NodeIndex joint : skin.joints) present[joint] = true;
  for (const NodeIndex joint : joints) {
    if (!present[joint]) skin.joints.push_back(joint);
  }
  skin.inverse_binds.clear();
  for (const NodeIndex joint : skin.joints) {
    const bool invertible = std::isnormal(determinant(world[joint]));
    Mat4& bind =
        skin.inverse_binds.emplace_back(invertible ? inverse(world[joint]) * placement : Mat4(1));
    for (int column = 0; column < 4; ++column) bind[column].w = column == 3;  // As glTF demands.
  }
  return skin;
}

}  // namespace

std::vector<NodeIndex> joints_of(const Scene& scene) {
  std::vector<bool> bound(scene.nodes.size());
  for (const Skin& skin : scene.skins) {
    for (const NodeIndex joint : skin.joints) bound[joint] = true;
  }
  std::vector<NodeIndex> joints;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (bound[n] || scene.nodes[n].kind == NodeKind::joint) joints.push_back(n);
  }
  return joints;
}

void attach_skin(Scene& scene, std::span<const Weights> weights) {
  const std::vector<NodeIndex> joints = joints_of(scene);
  const std::vector<Mat4> world = world_matrices(scene, bind_pose(scene).local);
  std::vector<Skin> skins;
  std::vector<Mat4> placements;  // Meshes that lie in one space share a skin.
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    Node& node = scene.nodes[n];
    if (node.mesh == none || (node.skin == none && is_prop(scene, joints, n))) {
      node.skin = none;
      continue;
    }
    const Mat4 placement = skinned_placement(scene, node, world).value_or(world[n]);
    const auto matches = [&](const Mat4& it) { return same_placement(it, placement); };
    const SkinIndex index = std::ranges::find_if(placements, matches) - placements.begin();
    if (index == std::ssize(skins)) {
      placements.push_back(placement);
      skins.push_back(over_all_joints(node.skin == none ? Skin() : scene.skins[node.skin], joints,
                                      world, placement));
    }
    node.skin = index;
  }
  scene.skins = std::move(skins);
  for (Mesh& mesh : scene.meshes) {
    for (Surface& surface : mesh.surfaces) surface.influences = {};
  }
  set_skin_weights(scene, weights);
}

}  // namespace ossa
