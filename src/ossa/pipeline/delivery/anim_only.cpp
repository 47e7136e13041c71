#include "ossa/pipeline/delivery/anim_only.h"

#include "ossa/formats/gltf/json.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/pipeline/delivery/morphs.h"

namespace ossa {
namespace {

// Below these, a difference is an exporter's rounding.
constexpr float still_m = 1e-5f;
constexpr float still_scale = 1e-5f;

/// Drops what refers to meshes, materials and other things that are gone. Extras and credits stay.
void drop_extensions(Carried& carried) {
  if (carried.json.empty()) return;
  gltf::Json json = gltf::Json::parse(carried.json);
  for (const std::string_view key : {"extensions", "weights"}) json.take(key);
  carried.json = json.dump();
  carried.data.clear();
  std::erase_if(carried.links,
                [](const NodeLink& link) { return link.pointer.starts_with("/extensions"); });
}

/// Every node but those that only show a mesh. In a body of rigid parts, those are the skeleton.
std::vector<NodeIndex> skeleton_nodes(const Scene& scene) {
  const bool has_joints = std::ranges::count(scene.nodes, NodeKind::joint, &Node::kind) > 0;
  std::vector<bool> needed(scene.nodes.size());
  for (const Clip& clip : scene.clips) {
    for (const NodeChannel& channel : clip.channels) needed[channel.node] = true;
  }
  for (const NodeIndex node : scene.declared_roles.value_or(RoleMap()).values) {
    if (node != none) needed[node] = true;
  }
  std::vector<NodeIndex> kept;
  for (auto i = std::ssize(scene.nodes) - 1; i >= 0; --i) {
    const Node& node = scene.nodes[i];
    if (!needed[i] && has_joints && node.kind == NodeKind::object && node.mesh != none) continue;
    if (node.parent != none) needed[node.parent] = true;
    kept.push_back(i);
  }
  std::ranges::reverse(kept);
  return kept;
}

void drop_appearance(Scene& scene) {
  for (const Skin& skin : scene.skins) {
    for (const NodeIndex joint : skin.joints) scene.nodes[joint].kind = NodeKind::joint;
  }
  const std::vector<NodeIndex> kept = skeleton_nodes(scene);
  for (Node& node : scene.nodes) {
    node.mesh = node.skin = none;
    drop_extensions(node.carried);
  }
  drop_extensions(scene.carried);
  scene.meshes.clear();
  scene.skins.clear();
  scene.materials.clear();
  scene.textures.clear();
  scene.images.clear();
  scene.patches.clear();
  scene.templates.clear();
  scene.skinning = Skinning::linear;
  select_nodes(scene, kept);
}

/// Whether the curve keeps within `tolerance` of `value`, at its keys and between them.
bool stays_at(const Curve& curve, Vec3 value, float tolerance) {
  const auto is_near = [&](float time) {
    return distance(sample_vector(curve, time), value) <= tolerance;
  };
  for (std::size_t k = 0; k < curve.times.size(); ++k) {
    const float before = curve.times[k == 0 ? 0 : k - 1];
    for (const float part : {0.3f, 0.7f, 1.0f}) {
      if (!is_near(std::lerp(before, curve.times[k], part))) return false;
    }
  }
  return true;
}

/// Returns how many channels went. One that holds a value of its own is left with two keys.
int drop_still_channels(const Scene& scene, std::span<const Transform> world, Clip& clip) {
  const TimeRange range = time_range(clip);
  const auto hold = [&](Vec3 value) {
    if (range.duration_s() == 0) return vector_curve({range.start_s}, {&value, 1});
    return vector_curve({range.start_s, range.end_s}, std::array{value, value});
  };
  std::vector<NodeChannel> dropped;
  for (NodeChannel& channel : std::exchange(clip.channels, {})) {
    bool at_rest = false;
    if (channel.property != Property::rotation) {
      const Node& node = scene.nodes[channel.node];
      const bool moves = channel.property == Property::translation;
      const Vec3 rest = moves ? node.rest.translation : node.rest.scale;
      const Vec3 units = node.parent == none ? Vec3(1) : abs(world[node.parent].scale);
      const float tolerance =
          moves ? still_m / std::max({units.x, units.y, units.z}) : still_scale * length(rest);
      const Vec3 first = sample_vector(channel.curve, range.start_s);
      at_rest = stays_at(channel.curve, rest, tolerance);
      if (at_rest || stays_at(channel.curve, first, tolerance)) channel.curve = hold(first);
    }
    (at_rest ? dropped : clip.channels).push_back(std::move(channel));
  }
  // A clip is as long as its keys, and most formats have no clip that keys no node.
  if (clip.channels.empty() && dropped.empty() && !scene.nodes.empty()) {
    dropped.push_back({0, Property::translation, hold(scene.nodes[0].rest.translation)});
  }
  if (!dropped.empty() &&
      (clip.channels.empty() || time_range(clip).duration_s() < range.duration_s())) {
    clip.channels.push_back(std::move(dropped.back()));
    dropped.pop_back();
  }
  return dropped.size();
}

}  // namespace

void keep_animation_only(Scene& scene, Changes& changes, Warnings& warnings) {
  if (scene.clips.empty()) warn(warnings, "there are no clips, so only the skeleton is written");
  if (!scene.meshes.empty()) {
    changes.push_back({"anim_only", fmt::format("left out {} meshes, {} materials and {} images",
                                                scene.meshes.size(), scene.materials.size(),
                                                scene.images.size())});
  }
  drop_appearance(scene);

  const std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  int still = 0;
  for (Clip& clip : scene.clips) {
    if (!std::exchange(clip.carried_channels, {}).empty()) {
      warn(warnings, "clip \"{}\" loses its tracks of materials and the like", clip.name);
    }
    still += drop_still_channels(scene, world, clip);
  }
  if (still > 0) {
    changes.push_back({"tracks", fmt::format("left out {} translation and scale tracks that stay "
                                             "at rest",
                                             still)});
  }
  const auto played = std::ranges::count_if(morph_travel(scene), [](float it) { return it > 0; });
  if (played > 0) {
    warn(warnings,
         "{} animated morphs now have no mesh: Ossa keeps their tracks by name where the format "
         "can, but engines play only those of a mesh",
         played);
  }
}

}  // namespace ossa
