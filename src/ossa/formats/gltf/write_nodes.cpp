#include <set>

#include "ossa/formats/gltf/extras.h"
#include "ossa/formats/gltf/writing.h"
#include "ossa/model/pose.h"

namespace ossa::gltf {
namespace {

/// The topmost ancestor of each node.
std::vector<NodeIndex> roots_of_all(const Scene& scene) {
  std::vector<NodeIndex> roots;
  roots.reserve(scene.nodes.size());
  for (const Node& node : scene.nodes) {
    roots.push_back(node.parent == none ? std::ssize(roots) : roots[node.parent]);
  }
  return roots;
}

Json write_skin(Writing& out, const Skin& skin) {
  Json json = out.begin(skin);
  for (const NodeIndex joint : skin.joints) json.at("joints").push(out.numbers[joint]);
  json.set("inverseBindMatrices", out.buffers.add(skin.inverse_binds, 16, Use::data));
  for (const NodeLink& link : skin.carried.links) {
    const auto is_below = [&](NodeIndex it) { return descends_from(out.scene, it, link.node); };
    if (link.pointer == "/skeleton" && !std::ranges::all_of(skin.joints, is_below)) {
      json.take("skeleton");
    }
  }
  return json;
}

/// Importers take only the joints of a skin for bones, so each skeleton without one gets a skin
/// that no mesh uses.
std::vector<Skin> skins_for_bare_skeletons(const Scene& scene, std::span<const NodeIndex> roots) {
  std::map<NodeIndex, Skin> by_root;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (scene.nodes[n].kind != NodeKind::object) by_root[roots[n]].joints.push_back(n);
  }
  for (const Skin& skin : scene.skins) by_root.erase(roots[skin.joints.front()]);
  if (by_root.empty()) return {};
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  std::vector<Skin> skins;
  for (auto& [root, skin] : by_root) {
    for (const NodeIndex joint : skin.joints) {
      const Mat3 linear = inverse(Mat3(world[joint]));
      Mat4 bind(linear);
      bind[3] = Vec4(-(linear * Vec3(world[joint][3])), 1);
      skin.inverse_binds.push_back(is_finite(Vec3(bind[3])) ? bind : Mat4(1));
    }
    skins.push_back(std::move(skin));
  }
  return skins;
}

/// Returns which nodes are joints of a skin.
std::vector<bool> write_skins(Writing& out, std::span<const NodeIndex> roots) {
  std::vector<bool> in_skin(out.scene.nodes.size());
  const auto add = [&](const Skin& skin, Json ossa) {
    Json json = write_skin(out, skin);
    put_ossa(json, std::move(ossa));
    out.root.at("skins").push(std::move(json));
    for (const NodeIndex joint : skin.joints) in_skin[joint] = true;
  };
  for (const Skin& skin : out.scene.skins) add(skin, {});
  for (const Skin& skin : skins_for_bare_skeletons(out.scene, roots)) {
    add(skin, object({{"bonesOnly", true}}));
  }
  return in_skin;
}

Json write_node(Writing& out, const Node& node, bool in_skin) {
  Json json = out.begin(node);
  const Quat turn = node.rest.rotation;
  const bool is_unit = std::abs(length(turn) - 1) <= 1e-6f;
  const Vec4 xyzw(turn.x, turn.y, turn.z, turn.w);
  json.set_unless("translation", node.rest.translation, Vec3(0));
  if (turn != Quat())
    json.set("rotation", is_unit ? Json(clamp(xyzw, -1.f, 1.f)) : Json(normalize(turn)));
  json.set_unless("scale", node.rest.scale, Vec3(1));
  json.set_unless("mesh", node.mesh, none);
  json.set_unless("skin", node.skin, none);
  put_ossa(json, node_extras(node, in_skin ? NodeKind::joint : NodeKind::object));
  return json;
}

/// Players do not move joints that are outside the scene in which their mesh is shown.
void add_skeletons(const Writing& out, std::span<const NodeIndex> roots, Json& stage) {
  std::set<int> listed;
  for (const Json& node : stage.list("nodes")) listed.insert(node.as_index("node", roots.size()));
  for (std::size_t n = 0; n < roots.size(); ++n) {
    const SkinIndex skin = out.scene.nodes[n].skin;
    if (skin == none || !listed.contains(out.numbers[roots[n]])) continue;
    const int skeleton = out.numbers[roots[out.scene.skins[skin].joints.front()]];
    if (listed.insert(skeleton).second) stage.at("nodes").push(skeleton);
  }
}

/// Each scene lists the roots that its nodes now have, and new roots join the default scene.
void write_scenes(Writing& out, std::span<const NodeIndex> roots) {
  std::vector<int> root_numbers(roots.size());
  for (std::size_t n = 0; n < roots.size(); ++n)
    root_numbers[out.numbers[n]] = out.numbers[roots[n]];
  std::set<int> unplaced(root_numbers.begin(), root_numbers.end());
  for (const Json& node : out.root.take_list("offstage")) {
    unplaced.erase(node.as_index("node", roots.size()));
  }
  if (out.root["scenes"].empty()) out.root.at("scenes").push(object());
  const int shown = out.root.get("scene", 0);
  out.root.set("scene", shown);

  const std::span<Json> stages = out.root.at("scenes").items();
  for (Json& stage : stages) {
    std::set<int> seen;
    for (const Json& node : stage.take_list("nodes")) {
      const int root = root_numbers[node.as_index("node", roots.size())];
      if (seen.insert(root).second) stage.at("nodes").push(root);
      unplaced.erase(root);
    }
  }
  for (const int root : unplaced) stages[shown].at("nodes").push(root);
  for (Json& stage : stages) add_skeletons(out, roots, stage);
}

}  // namespace

void write_nodes(Writing& out) {
  const std::vector<Node>& nodes = out.scene.nodes;
  const std::vector<NodeIndex> roots = roots_of_all(out.scene);
  write_scenes(out, roots);
  const std::vector<bool> in_skin = write_skins(out, roots);
  Json::Array list(nodes.size());
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    list[out.numbers[n]] = write_node(out, nodes[n], in_skin[n]);
    if (nodes[n].parent != none)
      list[out.numbers[nodes[n].parent]].at("children").push(out.numbers[n]);
  }
  out.root.set_if_any("nodes", std::move(list));
}

}  // namespace ossa::gltf
