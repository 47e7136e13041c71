// A VRMA's skeleton is written without rest rotations and with nothing but the humanoid's bones.
// Each bone then holds its own turn from the T-pose, which is what a player gives to any avatar.

#include <set>

#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/extras.h"
#include "ossa/formats/gltf/gltf.h"
#include "ossa/formats/gltf/vrm/body.h"
#include "ossa/formats/gltf/vrm/expressions.h"
#include "ossa/formats/gltf/vrm/face.h"
#include "ossa/formats/gltf/vrm/migrate.h"
#include "ossa/formats/gltf/vrm/vrm.h"
#include "ossa/formats/gltf/weights_curve.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"

namespace ossa::gltf {
namespace {

struct Conversion {
  const Scene& source;
  std::vector<Transform> t_pose;  ///< Of the source, in the world.
  std::vector<std::string> expression_names;
  NodeIndex source_look_at = none;

  Scene result;
  std::vector<NodeIndex> origins;  ///< The source's node for each bone of the result.
  RoleMap roles;
  Json extension = object({{"specVersion", "1.0"}});
};

void add_skeleton(Conversion& it) {
  for (const Role role : all_roles) {
    const NodeIndex origin = (*it.source.declared_roles)[role];
    if (origin == none || on(Side::left, role) == Role::left_eye) continue;  // `lookAt` has those.
    const NodeIndex parent = vrm_parent(it.roles, role);
    const Vec3 base = parent == none ? Vec3(0) : it.t_pose[it.origins[parent]].translation;
    it.roles[role] = add_node(it.result, {it.source.nodes[origin].name,
                                          parent,
                                          {it.t_pose[origin].translation - base},
                                          NodeKind::joint});
    it.origins.push_back(origin);
  }
  it.extension.at("humanoid").set("humanBones", human_bones(it.roles));
}

std::vector<NodeChannel> bone_channels(const Conversion& it, const Clip& clip) {
  const Shared<float> times = sample_times(clip);
  const std::size_t bones = it.origins.size();
  std::vector<Vec3> hips;
  std::vector<std::vector<Quat>> keys(bones);
  std::vector<Quat> turns(bones);
  for (const float time_s : times) {
    const auto world = world_transforms(it.source, pose_at(it.source, clip, time_s));
    hips.push_back(world[it.origins[0]].translation);
    for (std::size_t b = 0; b < bones; ++b) {
      const NodeIndex parent = it.result.nodes[b].parent;
      turns[b] = world[it.origins[b]].rotation * conjugate(it.t_pose[it.origins[b]].rotation);
      keys[b].push_back(parent == none ? turns[b] : conjugate(turns[parent]) * turns[b]);
    }
  }
  std::vector<NodeChannel> channels{{0, Property::translation, vector_curve(times, hips)}};
  const auto is_turned = [](Quat key) { return angle_between(key, Quat()) > 1e-5f; };
  for (NodeIndex b = 0; b < std::ssize(keys); ++b) {
    if (std::ranges::none_of(keys[b], is_turned)) continue;
    channels.push_back({b, Property::rotation, rotation_curve(times, keys[b])});
  }
  return channels;
}

/// Players take an expression's keys as straight lines, whatever the file says.
Curve weight_as_x(const Curve& curve) {
  const std::vector<float> times = corners_of(curve);
  std::vector<Vec3> keys;
  keys.reserve(times.size());
  for (const float time_s : times) keys.emplace_back(sample_scalar(curve, time_s), 0, 0);
  return vector_curve(times, keys);
}

/// The node that `entry` names, which is added if there is none yet.
NodeIndex node_for(Conversion& it, Json& entry, const std::string& name) {
  if (!entry) entry.set("node", add_node(it.result, {name}));
  return entry.get("node", none);
}

Clip convert_clip(Conversion& it, Clip clip, Warnings& warnings) {
  std::vector<NodeChannel> channels = bone_channels(it, clip);
  for (const auto& [morph, curve] : clip.morph_channels) {
    const std::string& name = it.expression_names[morph];
    if (name.empty()) {
      warn(warnings, "clip \"{}\": a morph without a name is left out", clip.name);
      continue;
    }
    if (is_gaze_expression(name)) {
      warn(warnings, "clip \"{}\": {} is left out, since a VRMA may not key it", clip.name, name);
      continue;
    }
    const Curve weight = clamp_weight(curve);
    if (weight.values != curve.values) {
      warn(warnings, "clip \"{}\": {} is held between 0 and 1, as VRMA demands", clip.name, name);
    }
    const NodeIndex node =
        node_for(it, expression_named(it.extension.at("expressions"), name), name);
    channels.push_back({node, Property::translation, weight_as_x(weight)});
  }
  for (const auto& [node, property, curve] : clip.channels) {
    if (node != it.source_look_at || property != Property::rotation) continue;
    channels.push_back({node_for(it, it.extension.at("lookAt"), "lookAt"), property, curve});
  }
  clip.channels = std::move(channels);
  clip.morph_channels.clear();
  clip.carried_channels.clear();
  clip.carried.links.clear();
  return clip;
}

void warn_of_losses(const Conversion& it, Warnings& warnings) {
  const Scene& source = it.source;
  if (!source.meshes.empty()) warn(warnings, "VRMA holds only motion, so meshes are left out");
  if (source.clips.size() > 1) {
    warn(warnings, "players take only the first of the {} clips; --split clips writes a file each",
         source.clips.size());
  }
  // The turn of a node between two bones, or above the hips, is folded into the bone below it.
  std::set<NodeIndex> kept{it.source_look_at};
  for (NodeIndex node : it.origins) {
    for (; node != none; node = source.nodes[node].parent) kept.insert(node);
  }
  std::set<NodeIndex> lost;
  bool has_others = false;
  for (const Clip& clip : source.clips) {
    has_others = has_others || !clip.carried_channels.empty();
    for (const auto& [node, property, curve] : clip.channels) {
      const bool travels =
          property == Property::translation && descends_from(source, it.origins[0], node);
      if (kept.contains(node) && (property == Property::rotation || travels)) continue;
      const int width = width_of(property);
      const auto is_still = [](float a, float b) {
        return std::abs(a - b) <= 1e-4f * (1 + std::abs(a));
      };
      if (!std::equal(curve.values.begin() + width, curve.values.end(), curve.values.begin(),
                      is_still)) {
        lost.insert(node);
      }
    }
  }
  if (has_others) warn(warnings, "VRMA cannot animate materials, lights or cameras");
  if (lost.empty()) return;
  warn(warnings,
       "VRMA turns only the humanoid's bones and moves only its hips; other motion of {} nodes, "
       "such as \"{}\", is left out",
       lost.size(), node_label(source, *lost.begin()));
}

}  // namespace
}  // namespace ossa::gltf

namespace ossa {

std::vector<OutputFile> write_vrma(const Scene& scene, const Path& path,
                                   const WriteOptions& options, Warnings& warnings) {
  using namespace gltf;
  if (scene.clips.empty()) fail("a VRMA is a clip, and the input has none");
  Scene source = scene;
  Warnings of_the_avatar;  // Which is not written.
  migrate_vrm(source, of_the_avatar);
  make_vrm_body(source, warnings);

  const Json root = reopen(source.carried);
  const Json& look_at = root["extensions"]["VRMC_vrm_animation"]["lookAt"];
  Conversion it{source, world_transforms(source, rest_pose(source).local),
                expression_names(source, root["extensions"]["VRMC_vrm"]["expressions"]),
                look_at.get("node", none)};
  add_skeleton(it);
  for (const Clip& clip : source.clips) it.result.clips.push_back(convert_clip(it, clip, warnings));
  if (Json* written = it.extension.find("lookAt")) {
    written->set_if_any("offsetFromHeadBone", look_at["offsetFromHeadBone"]);
  }
  warn_of_losses(it, warnings);

  Json carried = object({{"extensions", object({{"VRMC_vrm_animation", it.extension}})}});
  carried.set_if_any("asset", root["asset"]);
  carried.set_if_any("extras", root["extras"]);
  it.result.carried = carry(std::move(carried), it.result.nodes.size());
  return write_glb(it.result, path, options, warnings);
}

}  // namespace ossa
