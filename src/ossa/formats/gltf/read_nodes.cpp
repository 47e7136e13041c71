#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/extras.h"
#include "ossa/formats/gltf/reading.h"
#include "ossa/model/validate.h"

namespace ossa::gltf {
namespace {

/// Returns the scene's index of each skin. One that only marks a bare skeleton as bones has none.
std::vector<SkinIndex> read_skins(Reading& in) {
  std::vector<SkinIndex> indices;
  std::set<int> used;
  for (const Json& node : in.root.list("nodes")) {
    if (int skin = none; node["skin"].read(skin)) used.insert(skin);
  }
  Json::Array skins = in.root.take_list("skins");
  each_object("skin", skins, [&](Json& json) {
    Skin skin{json.take_text("name")};
    for (const Json& joint : json.take_list("joints")) {
      skin.joints.push_back(joint.as_index("joint", in.node_count));
      in.scene.nodes[skin.joints.back()].kind = NodeKind::joint;
    }
    if (const Json binds = json.take("inverseBindMatrices")) {
      skin.inverse_binds = in.buffers.read<Mat4>(binds);
      if (skin.inverse_binds.size() < skin.joints.size()) {
        fail("has {} inverse binds for {} joints", skin.inverse_binds.size(), skin.joints.size());
      }
    }
    skin.inverse_binds.resize(skin.joints.size(), Mat4(1));
    if (take_ossa(json).get("bonesOnly", false) && !used.contains(std::ssize(indices))) {
      indices.push_back(none);
      return;
    }
    skin.carried = carry(std::move(json), in.node_count);
    indices.push_back(std::ssize(in.scene.skins));
    in.scene.skins.push_back(std::move(skin));
  });
  return indices;
}

Transform take_transform(Json& json) {
  Transform rest{json.take("translation", Vec3(0)), json.take("rotation", Quat()),
                 json.take("scale", Vec3(1))};
  if (const Mat4 matrix = json.take("matrix", Mat4(1)); matrix != Mat4(1)) {
    return to_transform(matrix);
  }
  // Rotations that are already of unit length keep their bits.
  if (std::abs(length(rest.rotation) - 1) > 1e-6f) rest.rotation = normalize(rest.rotation);
  return rest;
}

}  // namespace

void read_nodes(Reading& in) {
  if (in.node_count > max_nodes) fail("has {} nodes; the limit is {}", in.node_count, max_nodes);
  std::vector<Node>& nodes = in.scene.nodes;
  nodes.resize(in.node_count);
  in.node_weights.resize(in.node_count);
  const std::vector<SkinIndex> skins = read_skins(in);

  NodeIndex n = 0;
  Json::Array list = in.root.take_list("nodes");
  each_object("node", list, [&](Json& json) {
    Node& node = nodes[n];
    node.name = json.take_text("name");
    node.file_order = n;
    node.rest = take_transform(json);
    read_node_extras(take_ossa(json), node);
    node.mesh = json.take_index("mesh", in.scene.meshes.size());
    if (const int skin = json.take_index("skin", skins.size()); skin != none) {
      node.skin = skins[skin];
    }
    json.index("camera", in.root.list("cameras").size());
    for (const Json& item : json.take_list("children")) {
      const NodeIndex child = item.as_index("child", nodes.size());
      if (const NodeIndex other = nodes[child].parent; other != none && other != n) {
        fail("its child {} is also a child of node {}: the hierarchy has a cycle or a shared node",
             child, other);
      }
      nodes[child].parent = n;
    }
    in.node_weights[n++].rest = json.take("weights", std::vector<float>());
    node.carried = carry(std::move(json), in.node_count);
  });
}

}  // namespace ossa::gltf
