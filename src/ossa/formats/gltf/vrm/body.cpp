#include "ossa/formats/gltf/vrm/body.h"

#include <map>
#include <set>

#include "ossa/base/text.h"
#include "ossa/formats/gltf/carry.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/reference.h"
#include "ossa/model/edit.h"
#include "ossa/model/validate.h"

namespace ossa::gltf {
namespace {

/// The bone above each of the others, where a body has them all.
Role role_above(Role role) {
  const Role left = on(Side::left, role);
  const Side side = side_of(role).value_or(Side::left);
  if (left == Role::left_shoulder) return Role::upper_chest;
  if (left == Role::left_upper_leg) return Role::hips;
  if (left == Role::left_eye) return Role::head;
  for (const Finger finger : all_fingers) {
    if (role == finger_role(side, finger, 0)) return on(side, Role::left_hand);
  }
  return static_cast<Role>(static_cast<int>(role) - 1);
}

Humanoid find_body(const Scene& scene) {
  HumanoidSearch search = find_humanoid(scene);
  if (!search.humanoid) fail("VRM holds only humanoids, and this is none: {}", search.problem);
  return *std::move(search.humanoid);
}

bool was_vrm(const Scene& scene) {
  if (!scene.declared_roles) return false;
  const Json root = reopen(scene.carried);
  const auto has_upper = [&](const Limb& it) { return (*scene.declared_roles)[it.upper] != none; };
  return (root["extensions"]["VRMC_vrm"] || root["extensions"]["VRMC_vrm_animation"]) &&
         (*scene.declared_roles)[Role::hips] != none && std::ranges::all_of(all_limbs, has_upper);
}

/// Turns everything, clips included, by putting it under a new root.
void turn_scene(Scene& scene, Quat turn) {
  if (angle_between(turn, Quat()) < radians(0.1f)) return;
  const NodeIndex root = add_node(scene, {.name = "facing", .rest = {.rotation = turn}});
  for (NodeIndex n = 0; n < root; ++n) {
    Node& node = scene.nodes[n];
    const bool follows_joints =
        node.skin != none && std::ranges::count(scene.nodes, n, &Node::parent) == 0;
    if (node.parent == none && !follows_joints) node.parent = root;
  }
  sort_parents_first(scene);
}

/// Version 0.x faces -Z, with its left at -X.
void face_forward(Scene& scene) {
  const std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  const RoleMap& roles = *scene.declared_roles;
  if (world[roles[Role::left_upper_arm]].translation.x <
      world[roles[Role::right_upper_arm]].translation.x) {
    turn_scene(scene, quat_xyzw(0, 1, 0, 0));
  }
}

Curve curve_of(Property property, const Shared<float>& times, std::span<const Transform> keys) {
  std::vector<Vec3> vectors;
  std::vector<Quat> rotations;
  for (const Transform& key : keys) {
    rotations.push_back(key.rotation);
    vectors.push_back(property == Property::scale ? key.scale : key.translation);
  }
  return property == Property::rotation ? rotation_curve(times, rotations)
                                        : vector_curve(times, vectors);
}

bool differ(const Transform& a, const Transform& b, Property property) {
  constexpr float tolerance = 1e-6f;
  if (property == Property::rotation) return angle_between(a.rotation, b.rotation) > tolerance;
  const Vec3 Transform::* part =
      property == Property::scale ? &Transform::scale : &Transform::translation;
  return distance(a.*part, b.*part) > tolerance * (1 + length(a.*part));
}

constexpr std::array all_properties{Property::translation, Property::rotation, Property::scale};

/// Gives the nodes a new rest pose. What a clip left at rest, it now keys to stay as it was.
void change_rest(Scene& scene, const Pose& pose) {
  for (Clip& clip : scene.clips) {
    std::set<std::pair<NodeIndex, Property>> keyed;
    for (const NodeChannel& channel : clip.channels) keyed.emplace(channel.node, channel.property);
    const Shared<float> start{time_range(clip).start_s};
    for (NodeIndex n = 0; n < std::ssize(pose); ++n) {
      const Transform& rest = scene.nodes[n].rest;
      for (const Property property : all_properties) {
        if (keyed.contains({n, property}) || !differ(rest, pose[n], property)) continue;
        clip.channels.push_back({n, property, curve_of(property, start, {&rest, 1})});
      }
    }
  }
  for (std::size_t n = 0; n < pose.size(); ++n) scene.nodes[n].rest = pose[n];
}

/// Adds each required bone that the body lacks, as a joint that moves nothing.
void add_required_bones(Scene& scene, const Humanoid& body, Warnings& warnings) {
  RoleMap& roles = *scene.declared_roles;
  std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  std::vector<std::string> added;
  const auto require = [&](Role role, Vec3 position) {
    if (roles[role] != none) return;
    const NodeIndex parent = vrm_parent(roles, role);
    const Transform rest{local_point(world[parent], position)};
    world.push_back(world[parent] * rest);
    roles[role] =
        add_node(scene, {added.emplace_back(role_name(role)), parent, rest, NodeKind::joint});
  };
  if (roles[Role::spine] == none) std::swap(roles[Role::spine], roles[Role::chest]);
  if (roles[Role::chest] == none) std::swap(roles[Role::chest], roles[Role::upper_chest]);
  const Vec3 hips = world[roles[Role::hips]].translation;
  const Vec3 shoulders = (world[roles[Role::left_upper_arm]].translation +
                          world[roles[Role::right_upper_arm]].translation) /
                         2.0f;
  // Roughly where a person has them, as shares of the way from the hips to the shoulders.
  require(Role::spine, glm::mix(hips, shoulders, 0.2f));
  require(Role::head, glm::mix(hips, shoulders, 1.3f));
  for (const Limb& limb : all_limbs) {
    const std::array<Vec3, 3> joints = limb_joints(body, limb, world);
    require(limb.lower, joints[1]);
    require(limb.end, joints[2]);
  }
  // A finger's bone may be there only if the one before it is.
  for (const Side side : both_sides) {
    for (const Finger finger : all_fingers) {
      for (int k = 2; k > 0; --k) {
        const Role role = finger_role(side, finger, k);
        if (roles[role] == none) continue;
        const Vec3 base = world[vrm_parent(roles, role)].translation;
        require(role_above(role), (base + world[roles[role]].translation) / 2.0f);
      }
    }
  }
  if (!added.empty()) warn(warnings, "VRM needs bones that the rig lacks; added {}", join(added));
}

using Parents = std::map<NodeIndex, NodeIndex>;

/// The bones that do not hang from the bone that VRM expects, with the parent that each must have.
Parents misplaced_bones(const Scene& scene) {
  const RoleMap& roles = *scene.declared_roles;
  const std::set<NodeIndex> bones(roles.values.begin(), roles.values.end());  // With `none`.
  const auto bone_above = [&](NodeIndex node) {
    do node = scene.nodes[node].parent;
    while (node != none && !bones.contains(node));
    return node;
  };
  Parents parents;
  for (const Role role : all_roles) {
    const NodeIndex node = roles[role];
    if (node != none && bone_above(node) != vrm_parent(roles, role)) {
      parents[node] = vrm_parent(roles, role);
    }
  }
  return parents;
}

/// The transforms that keep the nodes where `pose` has them, under their new parents.
std::vector<Transform> under_new_parents(const Scene& scene, const Parents& parents,
                                         const Pose& pose) {
  const std::vector<Mat4> world = world_matrices(scene, pose);
  std::vector<Transform> local;
  local.reserve(parents.size());
  for (const auto& [node, parent] : parents) {
    local.push_back(
        to_transform(parent == none ? world[node] : inverse(world[parent]) * world[node]));
  }
  return local;
}

void rekey(const Scene& scene, const Parents& parents, Clip& clip) {
  // Seen from its new parent, a bone swings through arcs even between two frames.
  const Shared<float> times = sample_times(clip, /*per_frame=*/4);
  std::vector<std::vector<Transform>> keys(parents.size());
  for (const float time_s : times) {
    const auto local = under_new_parents(scene, parents, pose_at(scene, clip, time_s));
    for (std::size_t i = 0; i < local.size(); ++i) keys[i].push_back(local[i]);
  }
  std::erase_if(clip.channels, [&](const NodeChannel& it) { return parents.contains(it.node); });
  auto own_keys = keys.begin();
  for (const auto& [node, parent] : parents) {
    for (const Property property : all_properties) {
      clip.channels.push_back({node, property, curve_of(property, times, *own_keys)});
    }
    ++own_keys;
  }
}

void mend_hierarchy(Scene& scene, Warnings& warnings) {
  const Parents parents = misplaced_bones(scene);
  if (parents.empty()) return;
  for (Clip& clip : scene.clips) rekey(scene, parents, clip);
  const std::vector<Transform> rest = under_new_parents(scene, parents, rest_pose(scene).local);
  std::vector<std::string> moved;
  for (const auto& [node, parent] : parents) {
    scene.nodes[node].parent = parent;
    scene.nodes[node].rest = rest[moved.size()];
    moved.push_back(node_label(scene, node));
  }
  warn(warnings, "VRM fixes each bone's parent, so these have a new one: {}", join(moved));
  sort_parents_first(scene);
}

void warn_of_mirrored_bones(const Scene& scene, Warnings& warnings) {
  std::vector<std::string> names;
  for (const NodeIndex node : scene.declared_roles->values) {
    if (node == none || all(greaterThan(scene.nodes[node].rest.scale, Vec3(0)))) continue;
    names.push_back(node_label(scene, node));
  }
  if (names.empty()) return;
  warn(warnings,
       "VRM allows only positive scales, so players may refuse or misplace {}; apply them",
       join(names));
}

}  // namespace

NodeIndex vrm_parent(const RoleMap& roles, Role role) {
  while (role != Role::hips) {
    role = role_above(role);
    if (roles[role] != none) return roles[role];
  }
  return none;
}

std::vector<float> sample_times(const Clip& clip, int per_frame) {
  constexpr float same_moment_s = 2e-4f;
  const TimeRange range = time_range(clip);
  const float steps = per_frame * std::round(range.duration_s() * frame_rate(clip));
  if (steps > max_keys)
    fail("clip \"{}\" has more than the limit of {} frames", clip.name, max_keys);
  std::set<float> times{range.start_s};
  const auto add = [&](float time_s) {
    const auto next = times.lower_bound(time_s - same_moment_s);
    if (next == times.end() || *next > time_s + same_moment_s) times.insert(time_s);
  };
  for (const NodeChannel& channel : clip.channels) std::ranges::for_each(channel.curve.times, add);
  for (int k = 1; k <= steps; ++k) add(glm::mix(range.start_s, range.end_s, k / steps));
  return {times.begin(), times.end()};
}

void make_vrm_body(Scene& scene, Warnings& warnings) {
  const bool keeps_pose = was_vrm(scene);
  if (keeps_pose) {
    face_forward(scene);
  } else {
    const Humanoid found = find_body(scene);
    scene.declared_roles = found.roles;
    turn_scene(scene, conjugate(reference_pose(scene, found).heading));
  }
  const Humanoid body = complete_humanoid(scene, *scene.declared_roles);
  if (!keeps_pose) change_rest(scene, reference_pose(scene, body).local);
  add_required_bones(scene, body, warnings);
  mend_hierarchy(scene, warnings);
  warn_of_mirrored_bones(scene, warnings);
}

}  // namespace ossa::gltf
