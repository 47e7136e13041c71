#include "ossa/rig/convert/convert.h"

#include <glm/gtc/matrix_inverse.hpp>

#include "ossa/humanoid/find.h"
#include "ossa/humanoid/reference.h"
#include "ossa/rig/convert/casting.h"
#include "ossa/rig/convert/mesh_space.h"
#include "ossa/rig/convert/missing_joints.h"
#include "ossa/rig/convert/rehang.h"

namespace ossa {
namespace {

/// The nodes that something other than the hierarchy and the clips has a use for.
std::vector<bool> find_needed(const Scene& scene) {
  std::vector<bool> needed(scene.nodes.size());
  const auto need = [&](NodeIndex node) {
    if (node != none) needed[node] = true;
  };
  for (const NodeLink& link : scene.carried.links) {
    if (link.pointer.starts_with("/extensions/")) need(link.node);
  }
  for (NodeIndex n = 0; n < std::ssize(needed); ++n) {
    const Node& node = scene.nodes[n];
    for (const NodeLink& link : node.carried.links) need(link.node);
    if (node.mesh != none || node.is_socket) need(n);
    if (node.mesh == none || node.skin == none) continue;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      for (const Influence& it : surface.influences.items) {
        need(scene.skins[node.skin].joints[it.joint]);
      }
    }
  }
  for (const Morph& morph : scene.morphs) {
    if (!morph.driver) continue;
    need(morph.driver->node);
    need(morph.driver->relative_to);
  }
  return needed;
}

/// What lies in a joint's own space, a rigid mesh or a spring's collider, moves to a child that
/// will keep the old axes.
void detach_contents(Scene& scene, const PresetCasting& casting) {
  for (NodeIndex n = 0; n < std::ssize(casting.parts); ++n) {
    if (!casting.parts[n]) continue;
    const std::string name = node_label(scene, n);
    if (const Node node = scene.nodes[n]; node.mesh != none) {
      add_node(scene, {.name = name + "_mesh", .parent = n, .mesh = node.mesh, .skin = node.skin});
      scene.nodes[n].mesh = scene.nodes[n].skin = none;
    }
    NodeIndex holder = none;
    for (NodeLink& link : scene.carried.links) {
      if (link.node != n || link.pointer.find("/colliders/") == std::string::npos) continue;
      if (holder == none) holder = add_node(scene, {.name = name + "_collider", .parent = n});
      link.node = holder;
    }
  }
}

/// Some engines know a joint only by its being in a skin.
void bind_parts(Scene& scene, const PresetCasting& casting) {
  if (scene.skins.empty()) return;
  for (Skin& skin : scene.skins) {
    // The joint that glTF names as a skin's topmost may no longer be.
    for (NodeLink& link : skin.carried.links) {
      if (link.pointer == "/skeleton") link.node = none;
    }
  }
  const std::vector<Mat4> world = world_matrices(scene, bind_pose(scene).local);
  Skin& skin =
      *std::ranges::max_element(scene.skins, {}, [](const Skin& it) { return it.joints.size(); });
  for (NodeIndex n = 0; n < std::ssize(casting.parts); ++n) {
    if (!casting.parts[n] || std::ranges::count(skin.joints, n) > 0) continue;
    skin.joints.push_back(n);
    skin.inverse_binds.push_back(glm::affineInverse(world[n]));
  }
}

/// Joints of the preset hang as it says; skinned meshes go to the top, where engines want them.
std::vector<Hanging> hang_parts(const Scene& scene, const PresetCasting& casting) {
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  const std::vector<std::vector<NodeIndex>> children = children_of_all(scene);
  std::vector<Hanging> hangings = hangings_of(scene);
  for (NodeIndex n = 0; n < std::ssize(hangings); ++n) {
    const Quat rotation = to_transform(world[n]).rotation;
    if (const std::optional<PresetPart>& part = casting.parts[n]) {
      hangings[n] = {part->parent, change_to_axes(world[n], rotation * part->turn)};
      if (n == casting.root) {
        hangings[n].change[3] = Vec4(Vec3(glm::affineInverse(world[n])[3]), 1);
      }
    } else if (shows_rigid_mesh(scene, n)) {
      continue;
    } else if (scene.nodes[n].mesh != none && children[n].empty()) {
      hangings[n] = {none, glm::affineInverse(world[n])};
      if (!is_finite(Vec3(hangings[n].change[3]))) hangings[n].change = Mat4(1);
    } else {
      hangings[n].change = change_to_axes(world[n], rotation);
    }
  }
  return hangings;
}

/// Rehangs what was above the body, and all that hung from it, below the root or the hips. Returns
/// the nodes that are then of no use.
std::vector<bool> clear_above(const Scene& scene, const PresetCasting& casting, NodeIndex carrier,
                              std::vector<Hanging>& hangings) {
  const NodeIndex hips = casting.roles[Role::hips];
  const std::vector<bool> needed = find_needed(scene);
  std::vector<bool> has_joints(scene.nodes.size());
  for (NodeIndex n = std::ssize(has_joints) - 1; n >= 0; --n) {
    if (scene.nodes[n].kind == NodeKind::joint) has_joints[n] = true;
    if (has_joints[n] && scene.nodes[n].parent != none) has_joints[scene.nodes[n].parent] = true;
  }
  std::vector<bool> unused(scene.nodes.size());
  for (NodeIndex n = 0; n < std::ssize(unused); ++n) {
    if (casting.parts[n]) continue;
    const bool is_above = descends_from(scene, hips, n);
    const NodeIndex parent = hangings[n].parent;
    unused[n] = is_above && !needed[n];
    if (!is_above && parent != none && !unused[parent]) continue;
    if (descends_from(scene, n, carrier) && (is_above || parent != none)) {
      hangings[n].parent = hips;
    } else {
      hangings[n].parent = has_joints[n] ? casting.root : none;
    }
  }
  return unused;
}

/// Rehangs the nodes and removes the unused.
NodeRemap rebuild(Scene& scene, std::span<const Hanging> hangings,
                  const std::vector<bool>& unused) {
  NodeRemap remap = rehang(scene, hangings);
  std::vector<NodeIndex> kept;
  for (std::size_t n = 0; n < unused.size(); ++n) {
    if (!unused[n]) kept.push_back(remap[n]);
  }
  std::ranges::sort(kept);
  const NodeRemap selected = select_nodes(scene, kept);
  for (NodeIndex& node : remap) node = selected[node];
  return remap;
}

}  // namespace

ConvertReport convert_rig(Scene& scene, const Humanoid& body, SkeletonFamily family) {
  const NodeIndex given = std::ssize(scene.nodes);
  bake_bind_space(scene);
  ReferencePose reference = reference_pose(scene, body);
  scene.declared_roles = add_missing_joints(scene, body, reference.local);
  PresetCasting casting = cast_preset(scene, body, reference.local, family);
  detach_contents(scene, casting);
  casting.parts.resize(scene.nodes.size());
  name_parts(scene, casting);
  bind_parts(scene, casting);

  std::vector<Hanging> hangings = hang_parts(scene, casting);
  const std::vector<bool> unused = clear_above(scene, casting, reference.linkage.carrier, hangings);
  ConvertReport report;
  for (NodeIndex n = 0; n < std::ssize(unused); ++n) {
    if (unused[n]) {
      report.removed.push_back(node_label(scene, n));
    } else if (!casting.parts[n] && scene.nodes[n].kind == NodeKind::joint) {
      report.kept.push_back(node_label(scene, n));
    } else if (casting.parts[n] && n >= given) {
      report.added.push_back(node_label(scene, n));
    }
  }
  report.remap = rebuild(scene, hangings, unused);
  report.remap.resize(given);

  for (Clip& clip : scene.clips) {
    if (casting.root == none && clip.root_space == RootSpace::root_motion) {
      clip.root_space = RootSpace::travel;
    }
  }
  report.body = complete_humanoid(scene, *scene.declared_roles);
  return report;
}

}  // namespace ossa
