#include <glm/gtc/packing.hpp>

#include "ossa/formats/usd/authoring.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"

namespace ossa::usd {
namespace {

using glm::dmat4;

RoleMap roles_of(const Scene& scene) {
  if (scene.declared_roles) return *scene.declared_roles;
  const std::optional<Humanoid> found = find_humanoid(scene).humanoid;
  return found ? found->roles : RoleMap();
}

/// Gives the node a skin and a mesh of its own, in which every vertex has an influence. Without
/// one, USD would send the vertex to the origin, or leave the mesh behind.
void bind_every_vertex(Scene& scene, NodeIndex n, NodeIndex& still_joint) {
  const bool had_skin = scene.nodes[n].skin != none;
  Mesh mesh = scene.meshes[scene.nodes[n].mesh];
  Skin skin = had_skin ? scene.skins[scene.nodes[n].skin] : Skin();
  const auto slot_of = [&](NodeIndex joint) {
    if (skin.joints.empty() || skin.joints.back() != joint ||
        skin.inverse_binds.back() != Mat4(1)) {
      skin.joints.push_back(joint);
      skin.inverse_binds.emplace_back(1);
    }
    return static_cast<std::uint32_t>(skin.joints.size() - 1);
  };
  for (Surface& surface : mesh.surfaces) {
    const bool rigid = !had_skin || surface.influences.empty();
    std::vector<std::uint32_t> first{0};
    std::vector<Influence> items;
    for (std::size_t v = 0; v < surface.positions.size(); ++v) {
      if (!rigid) std::ranges::copy(surface.influences.of(v), std::back_inserter(items));
      if (items.size() == first.back()) {
        if (!rigid && still_joint == none) still_joint = add_node(scene, {"unweighted"});
        items.push_back({slot_of(rigid ? n : still_joint), 1});
      }
      first.push_back(items.size());
    }
    surface.influences = {std::move(first), std::move(items)};
  }
  scene.nodes[n].mesh = static_cast<MeshIndex>(scene.meshes.size());
  scene.nodes[n].skin = static_cast<SkinIndex>(scene.skins.size());
  scene.meshes.push_back(std::move(mesh));
  scene.skins.push_back(std::move(skin));
}

/// Marks the nodes that it takes to put all of `group` into one Skeleton.
void unite(const Scene& scene, std::span<const NodeIndex> group, std::vector<bool>& is_joint) {
  if (group.empty()) return;
  NodeIndex parent = scene.nodes[group.front()].parent;
  for (const NodeIndex n : group) parent = common_ancestor(scene, parent, scene.nodes[n].parent);
  for (NodeIndex n : group) {
    for (; n != parent; n = scene.nodes[n].parent) is_joint[n] = true;
  }
}

/// No prim can hang from a joint, so whatever does is a joint too.
std::vector<bool> find_joints(const Scene& scene) {
  std::vector<bool> is_joint(scene.nodes.size());
  for (const Skin& skin : scene.skins) unite(scene, skin.joints, is_joint);
  std::vector<NodeIndex> cast(scene.declared_roles->values.begin(),
                              scene.declared_roles->values.end());
  std::erase(cast, none);
  unite(scene, cast, is_joint);
  for (std::size_t n = 0; n < scene.nodes.size(); ++n) {
    const Node& node = scene.nodes[n];
    if (node.kind != NodeKind::object || (node.parent != none && is_joint[node.parent])) {
      is_joint[n] = true;
    }
  }
  return is_joint;
}

float as_half(float value) { return glm::unpackHalf1x16(glm::packHalf1x16(value)); }

/// One factor serves all three axes, so it is fitted to the middle one of an uneven scale.
float scale_error(Vec3 scales) {
  const Vec3 s = abs(scales);
  const float scale = std::clamp(s.x, std::min(s.y, s.z), std::max(s.y, s.z));
  const float stored = as_half(scale);
  return std::isnormal(stored) ? scale / stored : 1;
}

/// By node: about how far from it lies what it moves. A last joint's flesh is as long as its bone.
std::vector<float> reaches_m(const Authoring& out) {
  const std::vector<Node>& nodes = out.scene.nodes;
  std::vector<float> reaches(nodes.size());
  for (auto n = std::ssize(nodes) - 1; n >= 0; --n) {
    const NodeIndex parent = nodes[n].parent;
    if (parent == none) continue;
    const float bone = distance(out.rest_world[n][3], out.rest_world[parent][3]);
    reaches[parent] = std::max(reaches[parent], bone + reaches[n]);
    if (reaches[n] == 0) reaches[n] = bone;
  }
  return reaches;
}

/// What half precision takes from a joint's scale, as a share of its scale at rest.
float rounding_of(const Authoring& out, NodeIndex node, Vec3 scale) {
  const Vec3 exact = joint_transform(out, node, {.scale = scale}).scale;
  const Vec3 stored(as_half(exact.x), as_half(exact.y), as_half(exact.z));
  const Vec3 rest = abs(out.scene.nodes[node].rest.scale);
  const float size = std::max({rest.x, rest.y, rest.z});
  return distance(stored, exact) / (size > 0 ? size : 1);
}

void group_joints(Authoring& out, const std::vector<bool>& is_joint) {
  const Scene& scene = out.scene;
  out.rig_of.assign(scene.nodes.size(), none);
  out.joint_of.assign(scene.nodes.size(), none);
  std::map<NodeIndex, int> rig_under;
  std::map<int, UniqueNames> names;  // Importers want leaf names to be unique, not only paths.
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (!is_joint[n]) continue;
    const Node& node = scene.nodes[n];
    const bool is_top = node.parent == none || !is_joint[node.parent];
    if (is_top && rig_under.try_emplace(node.parent, out.rigs.size()).second) {
      out.rigs.push_back({node.parent});
    }
    const int r = out.rig_of[n] = is_top ? rig_under[node.parent] : out.rig_of[node.parent];
    Rig& rig = out.rigs[r];
    const int above = is_top ? none : out.joint_of[node.parent];
    out.joint_of[n] = static_cast<int>(rig.joints.size());
    rig.joints.push_back(n);
    rig.joint_paths.push_back((is_top ? "" : rig.joint_paths[above] + '/') +
                              names[r].claim(identifier(node.name, "joint")));
    rig.scale_errors.push_back(
        scale_error(node.rest.scale * (is_top ? 1 : rig.scale_errors[above])));
  }
}

/// The corners of the box around the vertices that each of the skin's joints moves.
std::vector<std::vector<glm::dvec4>> reach_of_joints(const Mesh& mesh, const Skin& skin) {
  std::vector<Bounds> boxes(skin.joints.size());
  for (const Surface& surface : mesh.surfaces) {
    for (std::size_t v = 0; v < surface.positions.size(); ++v) {
      for (const Influence& it : surface.influences.of(v))
        boxes[it.joint].add(surface.positions[v]);
    }
  }
  std::vector<std::vector<glm::dvec4>> corners(boxes.size());
  for (std::size_t j = 0; j < boxes.size(); ++j) {
    for (int k = 0; k < 8 && !boxes[j].empty(); ++k) {
      corners[j].emplace_back(mix(boxes[j].min, boxes[j].max, glm::bvec3(k & 1, k & 2, k & 4)), 1);
    }
  }
  return corners;
}

/// A Skeleton has one bind transform a joint, and a mesh one more for itself. This finds the
/// mesh's and completes the Skeleton's, unless those that it has already cannot suit this skin.
std::optional<dmat4> fit_binds(const Authoring& out, NodeIndex node,
                               std::vector<std::optional<dmat4>>& skeleton_binds) {
  constexpr double tolerance_m = 2e-5;
  const Skin& skin = out.scene.skins[out.scene.nodes[node].skin];
  const auto reach = reach_of_joints(out.scene.meshes[out.scene.nodes[node].mesh], skin);
  const auto bind_of = [&](std::size_t j) { return out.joint_of[skin.joints[j]]; };
  std::vector<std::size_t> used;
  for (std::size_t j = 0; j < reach.size(); ++j) {
    const double volume = determinant(dmat4(skin.inverse_binds[j]));
    if (!reach[j].empty() && std::isnormal(volume)) used.push_back(j);
  }
  if (used.empty()) return dmat4(1);

  std::vector<std::optional<dmat4>> binds = skeleton_binds;
  const bool fresh = std::ranges::none_of(binds, [](const auto& it) { return it.has_value(); });
  const std::size_t anchor = std::ranges::min(
      used, {}, [&](std::size_t j) { return std::pair(!binds[bind_of(j)], bind_of(j)); });
  const dmat4 placement = binds[bind_of(anchor)].value_or(out.rest_world[skin.joints[anchor]]) *
                          dmat4(skin.inverse_binds[anchor]);
  const dmat4 geom_bind = std::isnormal(determinant(placement)) ? placement : dmat4(1);
  for (const std::size_t j : used) {
    const dmat4 inverse_bind(skin.inverse_binds[j]);
    std::optional<dmat4>& bind = binds[bind_of(j)];
    if (!bind) bind = geom_bind * inverse(inverse_bind);
    const dmat4 error = *bind * inverse_bind - geom_bind;
    const auto strays = [&](const glm::dvec4& p) { return length(error * p) > tolerance_m; };
    if (!fresh && std::ranges::any_of(reach[j], strays)) return std::nullopt;
  }
  skeleton_binds = std::move(binds);
  return geom_bind;
}

void describe_skeleton(const Authoring& out, int r, std::size_t copy, Prim& prim) {
  const Rig& rig = out.rigs[r];
  std::vector<std::string> names;
  std::vector<std::string> notes;
  std::vector<Mat4> rests;
  std::vector<dmat4> binds;
  UniqueNames unique;
  bool renamed = false;
  for (std::size_t j = 0; j < rig.joints.size(); ++j) {
    const Node& node = out.scene.nodes[rig.joints[j]];
    const std::string leaf = rig.joint_paths[j].substr(rig.joint_paths[j].rfind('/') + 1);
    names.push_back(unique.claim(node.name.empty() ? leaf : node.name));
    renamed = renamed || names.back() != leaf;
    if (const auto note = out.notes.nodes.find(rig.joints[j]); note != out.notes.nodes.end()) {
      notes.resize(rig.joints.size());
      notes[j] = note->second;
    }
    rests.push_back(to_matrix(joint_transform(out, rig.joints[j], node.rest)));
    const dmat4 bind = rig.binds[copy][j].value_or(out.rest_world[rig.joints[j]]);
    binds.push_back(std::isnormal(determinant(bind))
                        ? bind * dmat4(glm::dmat3(1 / rig.scale_errors[j]))
                        : dmat4(1));
  }
  prim.schemas = {"SkelBindingAPI"};
  set(prim, "joints", "uniform token[]", rig.joint_paths);
  if (renamed) set(prim, "jointNames", "uniform token[]", names);
  if (!notes.empty()) set(prim, joint_notes_property, "uniform string[]", notes);
  set(prim, "restTransforms", "uniform matrix4d[]", rests);
  set(prim, "bindTransforms", "uniform matrix4d[]", binds);
  for (const Role role : all_roles) {
    const NodeIndex node = (*out.scene.declared_roles)[role];
    if (node == none || out.rig_of[node] != r) continue;
    prim.custom_data[fmt::format("humanoid:{}", role_name(role))] =
        rig.joint_paths[out.joint_of[node]];
  }
}

}  // namespace

void plan_rigs(Authoring& out) {
  Scene& scene = out.scene;
  scene.declared_roles = roles_of(scene);
  NodeIndex still_joint = none;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    Node& node = scene.nodes[n];
    if (node.mesh == none || (node.skin != none && scene.skins[node.skin].joints.empty())) {
      node.skin = none;
    }
    if (node.skin != none) bind_every_vertex(scene, n, still_joint);
  }
  const std::vector<bool> is_joint = find_joints(scene);
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    if (!is_joint[n] || node.mesh == none || node.skin != none) continue;
    bind_every_vertex(scene, n, still_joint);
  }
  group_joints(out, is_joint);
  // Only a Skeleton can play blend shapes, but it need have no joints.
  if (out.rigs.empty() && !scene.morphs.empty()) out.rigs.emplace_back();
  out.rest_world = world_matrices(scene, rest_pose(scene).local);
}

void add_skeleton(Authoring& out, Rig& rig) {
  rig.skeleton_paths.push_back(out.add_prim(out.path_of(rig.parent), "Skeleton", "Skeleton").path);
  rig.binds.emplace_back(rig.joints.size());
}

void bind_to_skeleton(Authoring& out, NodeIndex node, std::size_t prim) {
  const SkinIndex skin = out.scene.nodes[node].skin;
  const bool skinned = skin != none && !out.scene.skins[skin].joints.empty();
  Rig& rig = out.rigs[skinned ? out.rig_of[out.scene.skins[skin].joints.front()] : 0];
  std::size_t copy = 0;
  if (skinned) {
    std::optional<dmat4> geom_bind;
    while (!(geom_bind = fit_binds(out, node, rig.binds[copy]))) {
      if (++copy == rig.binds.size()) add_skeleton(out, rig);
    }
    set(out.stage.prims[prim], "primvars:skel:geomBindTransform", "matrix4d", *geom_bind);
  }
  out.stage.prims[prim].schemas.emplace_back("SkelBindingAPI");
  set(out.stage.prims[prim], "skel:skeleton", "rel", rig.skeleton_paths[copy]);
}

void describe_skeletons(Authoring& out) {
  for (int r = 0; r < std::ssize(out.rigs); ++r) {
    for (std::size_t copy = 0; copy < out.rigs[r].binds.size(); ++copy) {
      const std::string& path = out.rigs[r].skeleton_paths[copy];
      describe_skeleton(out, r, copy, *std::ranges::find(out.stage.prims, path, &Prim::path));
    }
  }
}

Transform joint_transform(const Authoring& out, NodeIndex node, Transform local) {
  const Rig& rig = out.rigs[out.rig_of[node]];
  const NodeIndex parent = out.scene.nodes[node].parent;
  const float above = parent == rig.parent ? 1 : rig.scale_errors[out.joint_of[parent]];
  local.translation *= above;
  local.scale *= above / rig.scale_errors[out.joint_of[node]];
  return local;
}

void warn_of_rounded_scales(Authoring& out) {
  constexpr float noticeable_m = 1e-4f;
  const std::vector<float> reaches = reaches_m(out);
  std::pair<float, NodeIndex> worst{noticeable_m, none};
  const auto note = [&](NodeIndex node, Vec3 scale) {
    worst = std::max(worst, {reaches[node] * rounding_of(out, node, scale), node});
  };
  for (const Clip& clip : out.scene.clips) {
    for (const auto& [node, property, curve] : clip.channels) {
      if (out.rig_of[node] == none) continue;
      note(node, out.scene.nodes[node].rest.scale);
      if (property != ossa::Property::scale) continue;
      for (const float time_s : curve.times) note(node, sample_vector(curve, time_s));
    }
  }
  if (worst.second == none) return;
  warn(out.warnings,
       "USD keeps three digits of a joint's scale, which moves what hangs from \"{}\" by about "
       "{:.1f} mm; GLB and FBX keep them all",
       node_label(out.scene, worst.second), 1000 * worst.first);
}

}  // namespace ossa::usd
