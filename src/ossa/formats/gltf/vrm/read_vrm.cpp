#include "ossa/formats/gltf/vrm/read_vrm.h"

#include <set>

#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/extras.h"
#include "ossa/formats/gltf/vrm/face.h"
#include "ossa/model/edit.h"
#include "ossa/model/validate.h"

namespace ossa::gltf {
namespace {

/// Version 0.x lists its bones, and names the thumb's as if it were a finger.
Json v0_human_bones(const Json& humanoid) {
  Json bones;
  for (const Json& bone : humanoid.list("humanBones")) {
    std::string name = bone.text("bone");
    const std::string side = name.substr(0, name.find("Thumb"));
    if (name.ends_with("ThumbProximal")) {
      name = side + "ThumbMetacarpal";
    } else if (name.ends_with("ThumbIntermediate")) {
      name = side + "ThumbProximal";
    }
    if (role_named(name) && !bones[name]) bones.set(name, bone);
  }
  return bones;
}

bool v0_forbids_change(const Json& meta) {
  const auto says_so = [&](std::string_view key) {
    return meta.text(key).find("modification=disallow") != std::string::npos;
  };
  return meta.text("licenseName").ends_with("_ND") || says_so("otherPermissionUrl") ||
         says_so("otherLicenseUrl");
}

Curve x_of(const Curve& translation) {
  std::vector<float> weights(translation.values.size() / 3);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = translation.values[3 * i];
  return {translation.interpolation, translation.times, std::move(weights)};
}

/// A VRMA keys each expression's weight as the X of a node. Returns those nodes.
std::set<NodeIndex> read_expressions(Scene& scene, const Json& expressions) {
  std::set<NodeIndex> carriers;
  for (const char* group : {"preset", "custom"}) {
    for (const auto& [name, expression] : expressions[group].members()) {
      const NodeIndex node = expression["node"].as_index("node", scene.nodes.size());
      const auto morph = static_cast<MorphIndex>(scene.morphs.size());
      scene.morphs.push_back({name});
      carriers.insert(node);
      for (Clip& clip : scene.clips) {
        for (const NodeChannel& channel : clip.channels) {
          if (channel.node != node || channel.property != Property::translation) continue;
          clip.morph_channels.push_back({morph, clamp_weight(x_of(channel.curve))});
        }
      }
    }
  }
  return carriers;
}

/// Removes those of the nodes that serve no other purpose.
void remove_carriers(Scene& scene, std::set<NodeIndex> carriers) {
  for (const Node& node : scene.nodes) carriers.erase(node.parent);
  std::vector<NodeIndex> kept;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    if (!carriers.contains(n) || node.mesh != none || node.kind != NodeKind::object) {
      kept.push_back(n);
    }
  }
  select_nodes(scene, kept);
}

/// The extension keeps its `lookAt`, and stays as the sign that the skeleton rests in a T-pose.
void read_animation(Scene& scene, Json& root) {
  validate(scene);  // Its curves are sampled below.
  Json extension = root.take_from("extensions", "VRMC_vrm_animation");
  scene.origin.format = "VRMA";
  scene.declared_roles =
      read_human_bones(extension.take("humanoid")["humanBones"], scene.nodes.size());
  for (const NodeIndex node : scene.declared_roles->values) {
    if (node != none) scene.nodes[node].kind = NodeKind::joint;
  }
  std::set<NodeIndex> carriers = read_expressions(scene, extension.take("expressions"));
  extension.set("specVersion", "1.0");
  root.at("extensions").set("VRMC_vrm_animation", std::move(extension));
  recarry(scene.carried, std::move(root), scene.nodes.size());
  remove_carriers(scene, std::move(carriers));
}

}  // namespace

void read_vrm(Scene& scene, Warnings& warnings) {
  if (scene.carried.json.find("\"VRM") == std::string::npos) return;
  Json root = reopen(scene.carried);
  const Json& extensions = root["extensions"];
  const std::size_t nodes = scene.nodes.size();
  bool forbids_change = false;
  if (const Json& vrm = extensions["VRMC_vrm"]) {
    scene.origin.format = "VRM 1.0";
    scene.declared_roles = read_human_bones(vrm["humanoid"]["humanBones"], nodes);
    forbids_change = vrm["meta"].text("modification", "prohibited") == "prohibited";
  } else if (const Json& old = extensions["VRM"]) {
    scene.origin.format = "VRM 0.x";
    scene.declared_roles = read_human_bones(v0_human_bones(old["humanoid"]), nodes);
    forbids_change = v0_forbids_change(old["meta"]);
  } else if (extensions["VRMC_vrm_animation"]["humanoid"] ||
             extensions["VRMC_vrm_animation"]["expressions"]) {
    read_animation(scene, root);
  }
  if (forbids_change) {
    warn(
        warnings,
        "the avatar's own terms forbid modification; ask its author before you use a changed copy");
  }
}

}  // namespace ossa::gltf
