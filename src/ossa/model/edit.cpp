#include "ossa/model/edit.h"

#include <algorithm>
#include <numeric>

#include "ossa/base/error.h"

namespace ossa {
namespace {

/// Calls `visit` on every node reference in the scene. A new field that names a node goes here.
template <class Visit>
void for_each_reference(Scene& scene, const Visit& visit) {
  const auto links = [&](Carried& carried) {
    for (NodeLink& link : carried.links) visit(link.node);
  };
  const auto links_of_all = [&](auto& parts) {
    for (auto& part : parts) links(part.carried);
  };
  links(scene.carried);
  links_of_all(scene.nodes);
  links_of_all(scene.meshes);
  links_of_all(scene.skins);
  links_of_all(scene.materials);
  links_of_all(scene.textures);
  links_of_all(scene.images);
  links_of_all(scene.clips);
  for (Node& node : scene.nodes) visit(node.parent);
  for (Mesh& mesh : scene.meshes) links_of_all(mesh.surfaces);
  for (Skin& skin : scene.skins) std::ranges::for_each(skin.joints, visit);
  for (Morph& morph : scene.morphs) {
    for (JointOffset& offset : morph.joint_offsets) visit(offset.node);
    if (!morph.driver) continue;
    visit(morph.driver->node);
    visit(morph.driver->relative_to);
  }
  for (Clip& clip : scene.clips) {
    for (NodeChannel& channel : clip.channels) visit(channel.node);
    for (CarriedChannel& channel : clip.carried_channels) links(channel.target);
  }
  if (scene.declared_roles) std::ranges::for_each(scene.declared_roles->values, visit);
}

/// Calls `visit(skin, surface)` once for each surface that a skin deforms.
template <class Visit>
void for_each_skinned_surface(Scene& scene, const Visit& visit) {
  std::vector<bool> seen(scene.meshes.size());
  for (const Node& node : scene.nodes) {
    if (node.skin == none || node.mesh == none || seen[node.mesh]) continue;
    seen[node.mesh] = true;
    for (Surface& surface : scene.meshes[node.mesh].surfaces) visit(node.skin, surface);
  }
}

/// Closes the gaps that removed nodes left in the skins' lists of joints.
void drop_removed_joints(Scene& scene) {
  std::vector<std::vector<std::uint32_t>> slots(scene.skins.size());
  for (std::size_t s = 0; s < scene.skins.size(); ++s) {
    Skin& skin = scene.skins[s];
    if (std::ranges::count(skin.joints, none) == 0) continue;
    std::uint32_t kept = 0;
    for (std::size_t j = 0; j < skin.joints.size(); ++j) {
      slots[s].push_back(kept);
      if (skin.joints[j] != none) skin.inverse_binds[kept++] = skin.inverse_binds[j];
    }
    std::erase(skin.joints, none);
    skin.inverse_binds.resize(kept);
  }
  for_each_skinned_surface(scene, [&](SkinIndex skin, Surface& surface) {
    if (slots[skin].empty()) return;
    std::vector<Influence> items = surface.influences.items.copy();
    for (Influence& influence : items) influence.joint = slots[skin][influence.joint];
    surface.influences.items = std::move(items);
  });
}

void drop_removed_references(Scene& scene) {
  const auto is_removed = [](const auto& reference) { return reference.node == none; };
  for (Morph& morph : scene.morphs) {
    std::erase_if(morph.joint_offsets, is_removed);
    if (morph.driver && is_removed(*morph.driver)) morph.driver.reset();
  }
  for (Clip& clip : scene.clips) {
    std::erase_if(clip.channels, is_removed);
    std::erase_if(clip.carried_channels, [&](const CarriedChannel& channel) {
      return std::ranges::any_of(channel.target.links, is_removed);
    });
  }
  drop_removed_joints(scene);
}

void require_removable(Scene& scene, const NodeRemap& remap) {
  for_each_skinned_surface(scene, [&](SkinIndex skin, const Surface& surface) {
    for (const Influence& influence : surface.influences.items) {
      const NodeIndex joint = scene.skins[skin].joints[influence.joint];
      if (remap[joint] == none) fail("joint \"{}\" moves skin", node_label(scene, joint));
    }
  });
}

template <class T>
void select(Shared<T>& values, std::span<const VertexIndex> sources, std::size_t width = 1) {
  if (values.empty()) return;
  std::vector<T> selected;
  selected.reserve(sources.size() * width);
  for (const VertexIndex source : sources) {
    for (std::size_t k = 0; k < width; ++k) selected.push_back(values[source * width + k]);
  }
  values = std::move(selected);
}

void select(Influences& influences, std::span<const VertexIndex> sources) {
  if (influences.empty()) return;
  std::vector<std::uint32_t> first{0};
  std::vector<Influence> items;
  for (const VertexIndex source : sources) {
    std::ranges::copy(influences.of(source), std::back_inserter(items));
    first.push_back(items.size());
  }
  influences.first = std::move(first);
  influences.items = std::move(items);
  select(influences.stated_sums, sources);
}

void select(MorphDeltas& deltas, std::span<const VertexIndex> sources) {
  std::vector<VertexIndex> vertices;
  std::vector<VertexIndex> rows;
  for (VertexIndex v = 0; v < sources.size(); ++v) {
    const VertexIndex* row = std::ranges::lower_bound(deltas.vertices, sources[v]);
    if (row == deltas.vertices.end() || *row != sources[v]) continue;
    vertices.push_back(v);
    rows.push_back(row - deltas.vertices.begin());
  }
  deltas.vertices = std::move(vertices);
  select(deltas.positions, rows);
  select(deltas.normals, rows);
  select(deltas.tangents, rows);
}

}  // namespace

NodeRemap select_nodes(Scene& scene, std::span<const NodeIndex> kept) {
  NodeRemap remap(scene.nodes.size(), none);
  for (NodeIndex i = 0; i < std::ssize(kept); ++i) {
    const NodeIndex parent = scene.nodes[kept[i]].parent;
    if (parent != none && remap[parent] == none) {
      fail("node \"{}\" is kept without its parent before it", node_label(scene, kept[i]));
    }
    remap[kept[i]] = i;
  }
  const bool removes = kept.size() < scene.nodes.size();
  if (removes) require_removable(scene, remap);

  std::vector<Node> nodes;
  nodes.reserve(kept.size());
  for (const NodeIndex old : kept) nodes.push_back(std::move(scene.nodes[old]));
  scene.nodes = std::move(nodes);
  for_each_reference(scene, [&](NodeIndex& node) { node = node == none ? none : remap[node]; });
  if (removes) drop_removed_references(scene);
  return remap;
}

NodeRemap sort_parents_first(Scene& scene) {
  enum class State { waiting, climbing, placed };
  std::vector<State> state(scene.nodes.size(), State::waiting);
  std::vector<NodeIndex> order;
  for (NodeIndex first = 0; first < std::ssize(scene.nodes); ++first) {
    const auto start = std::ssize(order);
    for (NodeIndex n = first; n != none && state[n] != State::placed; n = scene.nodes[n].parent) {
      if (state[n] == State::climbing) {
        fail("node \"{}\" is its own ancestor: the hierarchy has a cycle", node_label(scene, n));
      }
      state[n] = State::climbing;
      order.push_back(n);
    }
    std::reverse(order.begin() + start, order.end());
    for (auto i = start; i < std::ssize(order); ++i) state[order[i]] = State::placed;
  }
  return select_nodes(scene, order);
}

NodeIndex add_node(Scene& scene, Node node) {
  if (node.parent >= std::ssize(scene.nodes)) fail("node \"{}\" has no such parent", node.name);
  scene.nodes.push_back(std::move(node));
  return static_cast<NodeIndex>(scene.nodes.size()) - 1;
}

NodeRemap insert_parent(Scene& scene, NodeIndex child, Node parent) {
  std::vector<NodeIndex> order(scene.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  parent.parent = scene.nodes[child].parent;
  parent.rest = {};
  const NodeIndex added = add_node(scene, std::move(parent));
  scene.nodes[child].parent = added;
  order.insert(order.begin() + child, added);
  NodeRemap remap = select_nodes(scene, order);
  remap.pop_back();
  return remap;
}

void select_vertices(Surface& surface, std::span<const VertexIndex> sources,
                     std::vector<VertexIndex> corners) {
  surface.corners = std::move(corners);
  select(surface.positions, sources);
  select(surface.normals, sources);
  select(surface.tangents, sources);
  select(surface.source_vertices, sources);
  select(surface.influences, sources);
  select(surface.dual_shares, sources);
  select(surface.patches, sources);
  for (Shared<Vec2>& set : surface.uvs) select(set, sources);
  for (Shared<Vec4>& set : surface.colors) select(set, sources);
  for (CustomAttribute& custom : surface.custom) select(custom.values, sources, custom.width);
  for (MorphDeltas& deltas : surface.deltas) select(deltas, sources);
}

}  // namespace ossa
