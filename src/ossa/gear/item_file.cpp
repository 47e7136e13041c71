#include "ossa/gear/item_file.h"

#include "ossa/gear/borrow.h"
#include "ossa/gear/wearer.h"
#include "ossa/model/edit.h"
#include "ossa/model/morph_edit.h"
#include "ossa/model/shape.h"
#include "ossa/model/wear.h"

namespace ossa {
namespace {

/// Two skeletons are the same if their joints agree within this share of their size.
constexpr float same_skeleton_within = 0.005f;

bool is_gear(const Scene& scene, const Node& node) {
  return node.mesh != none && scene.meshes[node.mesh].wear;
}

/// Which nodes are in the skins of gear, or of the body.
std::vector<bool> joints_of(const Scene& scene, bool gear) {
  std::vector<bool> used(scene.nodes.size());
  for (const Node& node : scene.nodes) {
    if (node.mesh == none || node.skin == none || is_gear(scene, node) != gear) continue;
    for (const NodeIndex joint : scene.skins[node.skin].joints) used[joint] = true;
  }
  return used;
}

/// The joints that gear has brought along, with all below them.
std::vector<bool> gear_joints(const Scene& scene) {
  std::vector<bool> own = joints_of(scene, true);
  std::vector<bool> of_body = joints_of(scene, false);
  for (NodeIndex n = std::ssize(own) - 1; n >= 0; --n) {
    const Node& node = scene.nodes[n];
    if (node.is_socket || (node.mesh != none && !is_gear(scene, node))) of_body[n] = true;
    if (of_body[n] && node.parent != none) of_body[node.parent] = true;
  }
  for (std::size_t n = 0; n < own.size(); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    own[n] = !of_body[n] && (own[n] || (parent != none && own[parent]));
  }
  return own;
}

/// Drops the parts that no node refers to, and renumbers the others.
template <class Part>
void keep_used(std::vector<Part>& parts, std::vector<Node>& nodes, int Node::* index) {
  std::vector<Part> kept;
  for (int old = 0; old < std::ssize(parts); ++old) {
    if (std::ranges::count(nodes, old, index) == 0) continue;
    for (Node& node : nodes) {
      if (node.*index == old) node.*index = std::ssize(kept);
    }
    kept.push_back(std::move(parts[old]));
  }
  parts = std::move(kept);
}

/// Removes nodes, but for those that have a child left.
NodeRemap remove_nodes(Scene& scene, std::vector<bool> gone) {
  std::vector<NodeIndex> kept;
  for (NodeIndex n = std::ssize(gone) - 1; n >= 0; --n) {
    if (gone[n]) continue;
    kept.push_back(n);
    if (scene.nodes[n].parent != none) gone[scene.nodes[n].parent] = false;
  }
  std::ranges::reverse(kept);
  keep_used(scene.meshes, scene.nodes, &Node::mesh);
  keep_used(scene.skins, scene.nodes, &Node::skin);
  return select_nodes(scene, kept);
}

/// The node of `scene` that has the name of each of `items`, or its place if it has no name.
std::vector<BorrowedNode> match_nodes(const Scene& scene, const Scene& items) {
  std::vector<BorrowedNode> matches;
  for (NodeIndex n = 0; n < std::ssize(items.nodes); ++n) {
    const std::string& name = items.nodes[n].name;
    const bool in_place = n < std::ssize(scene.nodes) && scene.nodes[n].name == name;
    matches.push_back({in_place ? n : name.empty() ? none : find_node(scene, name)});
  }
  return matches;
}

/// Why the items cannot be worn as they are; empty if they can. Neither scene has a shape applied.
std::string misfit(const Scene& scene, const Scene& items) {
  const std::vector<NodeIndex> worn = worn_nodes(items);
  if (worn.empty()) return "does not say how it is worn";
  for (const NodeIndex n : worn) {
    const std::string& socket = items.meshes[items.nodes[n].mesh].wear->socket;
    if (items.nodes[n].skin == none && find_node(scene, socket) == none) {
      return fmt::format("hangs from \"{}\", which the body lacks", socket);
    }
  }
  const std::vector<bool> used = joints_of(items, true);
  const std::vector<BorrowedNode> matches = match_nodes(scene, items);
  const std::vector<Mat4> theirs = world_matrices(items, bind_pose(items).local);
  const std::vector<Mat4> ours = world_matrices(scene, bind_pose(scene).local);
  Bounds bounds;
  float worst = 0;
  for (std::size_t n = 0; n < used.size(); ++n) {
    if (!used[n] || matches[n].node == none) continue;
    bounds.add(Vec3(theirs[n][3]));
    worst = std::max(worst, distance(theirs[n][3], ours[matches[n].node][3]));
  }
  const bool same = !bounds.empty() && worst <= same_skeleton_within * length(bounds.size());
  return same || std::ranges::count(used, true) == 0 ? "" : "was fitted to another skeleton";
}

MorphIndex morph_named(const Scene& scene, const std::string& name) {
  const auto found = std::ranges::find(scene.morphs, name, &Morph::name);
  return found == scene.morphs.end() ? none : found - scene.morphs.begin();
}

/// Adds the joints of the items' skins that the scene lacks, with the ends of their chains.
std::vector<BorrowedNode> add_own_joints(Scene& scene, const Scene& items) {
  std::vector<BorrowedNode> nodes = match_nodes(scene, items);
  const std::vector<bool> used = joints_of(items, true);
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    const Node& old = items.nodes[n];
    const BorrowedNode parent = old.parent == none ? BorrowedNode() : nodes[old.parent];
    if (nodes[n].node != none || !(used[n] || parent.is_new)) continue;
    const Node joint{old.name, parent.node, old.rest, old.kind};
    nodes[n] = {.node = add_node(scene, joint), .is_new = true};
  }
  for (const Morph& morph : items.morphs) {
    const MorphIndex ours = morph_named(scene, morph.name);
    for (const auto& [node, offset] : morph.joint_offsets) {
      if (ours == none || !nodes[node].is_new) continue;
      scene.morphs[ours].joint_offsets.push_back({nodes[node].node, offset});
    }
  }
  borrow_springs(scene, items, nodes);
  return nodes;
}

SkinIndex borrow_skin(Scene& scene, Skin skin, std::span<const BorrowedNode> nodes) {
  for (NodeIndex& joint : skin.joints) joint = nodes[joint].node;
  const auto same = std::ranges::find_if(scene.skins, [&](const Skin& it) {
    return it.joints == skin.joints && it.inverse_binds == skin.inverse_binds;
  });
  if (same != scene.skins.end()) return same - scene.skins.begin();
  skin.carried = {};
  scene.skins.push_back(std::move(skin));
  return std::ssize(scene.skins) - 1;
}

void match_morphs(const Scene& scene, const Scene& items, Mesh& mesh, Warnings& warnings) {
  const std::vector<float> rest_weights = morph_weights_at(items, nullptr, 0);
  for (MorphIndex m = 0; m < std::ssize(items.morphs); ++m) {
    if (morph_named(scene, items.morphs[m].name) == none) freeze_morph(mesh, m, rest_weights);
  }
  for (MorphTarget& it : mesh.targets) it.morph = morph_named(scene, items.morphs[it.morph].name);
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    if (scene.morphs[m].kind != MorphKind::shape) continue;
    if (std::ranges::count(mesh.targets, m, &MorphTarget::morph) > 0) continue;
    warn(warnings, "{} does not follow the shape {}; dress this body with it again", mesh.name,
         scene.morphs[m].name);
  }
}

}  // namespace

Scene item_alone(const Scene& scene, NodeIndex item) {
  const Node& shown = scene.nodes[item];
  Scene alone{.meshes = {scene.meshes[shown.mesh]}, .morphs = scene.morphs};
  alone.skinning = scene.skinning;
  borrow_materials(alone, scene, alone.meshes.front());
  if (shown.skin == none) {
    alone.nodes = {{.name = shown.name, .rest = shown.rest, .mesh = 0}};
    for (Morph& morph : alone.morphs) morph = {morph.name, morph.kind, morph.rest_weight};
    return alone;
  }
  alone.skins = {scene.skins[shown.skin]};
  alone.declared_roles = scene.declared_roles;
  const std::vector<bool> of_gear = gear_joints(scene);
  std::vector<bool> gone;
  std::vector<BorrowedNode> same;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    const bool in_skin = std::ranges::count(alone.skins.front().joints, n) > 0;
    same.push_back(
        {.node = n,
         .is_new = of_gear[n] && (in_skin || (node.parent != none && same[node.parent].is_new))});
    gone.push_back(n != item && !in_skin && !same[n].is_new && (node.mesh != none || of_gear[n]));
    alone.nodes.push_back({.name = node.name,
                           .parent = node.parent,
                           .rest = node.rest,
                           .kind = node.kind,
                           .drive = node.drive,
                           .is_socket = node.is_socket});
  }
  alone.nodes[item].mesh = alone.nodes[item].skin = 0;
  borrow_springs(alone, scene, same);
  remove_nodes(alone, std::move(gone));
  return alone;
}

Scene without_gear(Scene scene) {
  std::vector<bool> gone = gear_joints(scene);
  for (const NodeIndex n : worn_nodes(scene)) {
    gone[n] = true;
    scene.nodes[n].mesh = scene.nodes[n].skin = none;
  }
  remove_nodes(scene, std::move(gone));
  return scene;
}

bool fits_as_it_is(const Scene& scene, const Scene& items) {
  return misfit(standing_scene(scene, {}), standing_scene(items, {})).empty();
}

std::vector<NodeIndex> put_on(Scene& scene, Scene items, Warnings& warnings) {
  set_shape(items, {});
  if (const std::string cause = misfit(standing_scene(scene, {}), items); !cause.empty()) {
    fail("{}; fit it to this body with `ossa dress BODY ITEM --split items -o OUT.glb`", cause);
  }
  std::vector<NodeIndex> added;
  on_base_shape(scene, [&] {
    const std::vector<BorrowedNode> nodes = add_own_joints(scene, items);
    for (const NodeIndex n : worn_nodes(items)) {
      const Node& old = items.nodes[n];
      Mesh mesh = items.meshes[old.mesh];
      mesh.name = unused_node_name(scene, mesh.name);
      mesh.carried.links.clear();
      borrow_materials(scene, items, mesh);
      match_morphs(scene, items, mesh, warnings);
      Node node{.name = mesh.name, .mesh = static_cast<MeshIndex>(scene.meshes.size())};
      if (old.skin != none) {
        node.skin = borrow_skin(scene, items.skins[old.skin], nodes);
      } else {
        node.parent = find_node(scene, mesh.wear->socket);
        node.rest = old.rest;
      }
      scene.meshes.push_back(std::move(mesh));
      added.push_back(add_node(scene, std::move(node)));
    }
  });
  return added;
}

}  // namespace ossa
