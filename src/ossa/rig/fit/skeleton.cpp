#include "ossa/rig/fit/skeleton.h"

#include "ossa/humanoid/proportions.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/rig/convert/mesh_space.h"

namespace ossa {

void remove_rig(Scene& scene) {
  for (Clip& clip : scene.clips) {
    clip.channels.clear();
    clip.contacts.clear();
  }
  std::erase_if(scene.clips, [](const Clip& clip) { return clip.morph_channels.empty(); });
  scene.declared_roles.reset();
  const std::vector<NodeIndex> joints = joints_of(scene);
  if (joints.empty()) return;

  bake_bind_space(scene);
  const std::vector<Mat4> world = world_matrices(scene, bind_pose(scene).local);
  std::vector<bool> is_rig(scene.nodes.size());
  for (const NodeIndex joint : joints) is_rig[joint] = true;
  std::vector<NodeIndex> kept;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    Node& node = scene.nodes[n];
    if (node.parent != none && is_rig[node.parent]) is_rig[n] = true;
    if (is_rig[n] && node.mesh == none) continue;
    if (is_rig[n] || node.skin != none) {
      node.rest = node.skin == none ? to_transform(world[n]) : Transform();
      node.parent = node.skin = none;
      node.kind = NodeKind::object;
    }
    kept.push_back(n);
  }
  scene.skins.clear();
  for (Mesh& mesh : scene.meshes) {
    for (Surface& surface : mesh.surfaces) surface.influences = {};
  }
  select_nodes(scene, kept);
}

std::vector<BoneEnd> add_fitted_joints(Scene& scene, const BodyFit& fit, float scale) {
  const auto add = [&](std::string name, NodeIndex parent, Vec3 offset) {
    return add_node(scene, {.name = std::move(name),
                            .parent = parent,
                            .rest = {.translation = scale * offset},
                            .kind = NodeKind::joint});
  };
  RoleMap roles;
  std::vector<BoneEnd> ends;
  for (const Role role : all_roles) {
    if (!fit.joints[role]) continue;
    const std::optional<Role> parent = standard_parent(role);
    roles[role] = add(std::string(role_name(role)), parent ? roles[*parent] : none,
                      *fit.joints[role] - (parent ? *fit.joints[*parent] : Vec3(0)));
    // A hand's bone would run on through its longest finger, and take that finger's skin.
    const Side side = side_of(role).value_or(Side::left);
    const bool has_fingers =
        role == arm(side).end && fit.joints[finger_role(side, Finger::index, 0)];
    if (fit.tips[role] && !has_fingers) ends.push_back({roles[role], scale * *fit.tips[role]});
  }
  for (const auto& [name, parent, points] : fit.chains) {
    const std::optional<Side> side = side_of(parent);
    const char* suffix = !side ? "" : (side == Side::left ? "_l" : "_r");
    NodeIndex last = roles[parent];
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
      last = add(fmt::format("{}_{:02}{}", name, i + 1, suffix), last,
                 points[i] - (i == 0 ? *fit.joints[parent] : points[i - 1]));
    }
    ends.push_back({last, scale * points.back()});
  }
  scene.declared_roles = roles;
  return ends;
}

}  // namespace ossa
