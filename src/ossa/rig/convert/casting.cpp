#include "ossa/rig/convert/casting.h"

#include <set>

#include "ossa/base/unique_names.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/reference.h"
#include "ossa/model/edit.h"

namespace ossa {
namespace {

class PresetCaster {
 public:
  PresetCaster(const Scene& scene, std::span<const Transform> reference, SkeletonFamily family)
      : scene_(scene),
        family_(family),
        preset_(preset_skeleton(family)),
        preset_roles_(*preset_.declared_roles),
        preset_world_(reference_pose(preset_, complete_humanoid(preset_, preset_roles_)).world),
        world_(world_matrices(scene, reference)),
        casting_{.roles = *scene.declared_roles} {
    casting_.parts.resize(scene.nodes.size());
  }

  PresetCasting cast(const Humanoid& body, NodeIndex root) && {
    const RoleMap& roles = casting_.roles;
    std::vector<NodeIndex> players(preset_.nodes.size(), none);
    if (root != none) {
      // A root is in no pose: it rests as the preset's does, however the body stands.
      const Mat4 rest = world_matrices(scene_, rest_pose(scene_).local)[root];
      const Quat turn = conjugate(to_transform(rest).rotation) * preset_.nodes[0].rest.rotation;
      casting_.parts[root] = {preset_.nodes[0].name, none, turn};
      casting_.root = players[0] = root;
    }
    for (const Role role : all_roles) {
      if (preset_roles_[role] != none) players[preset_roles_[role]] = roles[role];
    }
    for (NodeIndex joint = root == none ? 0 : 1; joint < std::ssize(players); ++joint) {
      const Node& node = preset_.nodes[joint];
      const NodeIndex parent = node.parent == none ? none : players[node.parent];
      const bool has_role = std::ranges::count(preset_roles_.values, joint) > 0;
      if (!has_role && parent != none && ends_a_chain(node.parent)) {
        players[joint] =
            end_marker(parent, place(preset_world_, joint) - place(preset_world_, node.parent));
      }
      if (players[joint] != none) give(players[joint], node.name, parent, joint);
    }
    for (const Limb& limb : all_limbs) {
      cast_twists(body, limb.upper, limb.upper);
      cast_twists(body, limb.lower, limb.end);
    }
    return std::move(casting_);
  }

 private:
  static Vec3 place(std::span<const Transform> world, NodeIndex n) { return world[n].translation; }
  Vec3 at(NodeIndex node) const { return {world_[node][3]}; }

  /// Both rigs are in the reference pose, so there the node is to have the axes of `model`.
  void give(NodeIndex node, std::string name, NodeIndex parent, NodeIndex model) {
    const Quat turn =
        conjugate(to_transform(world_[node]).rotation) * preset_world_[model].rotation;
    casting_.parts[node] = {std::move(name), parent, turn};
  }

  bool ends_a_chain(NodeIndex preset_joint) const {
    return std::ranges::none_of(all_limbs, [&](const Limb& limb) {
      return preset_joint == preset_roles_[limb.upper] || preset_joint == preset_roles_[limb.lower];
    });
  }

  /// The childless joint that lies on from `parent` in that direction, if just one does.
  NodeIndex end_marker(NodeIndex parent, Vec3 direction) const {
    std::vector<NodeIndex> found;
    for (NodeIndex n = parent + 1; n < std::ssize(scene_.nodes); ++n) {
      const Node& node = scene_.nodes[n];
      if (node.parent == parent && node.kind != NodeKind::object &&
          angle_between(at(n) - at(parent), direction) < radians(30) &&
          std::ranges::count(casting_.roles.values, n) == 0 &&
          std::ranges::count(scene_.nodes, n, &Node::parent) == 0) {
        found.push_back(n);
      }
    }
    return found.size() == 1 ? found.front() : none;
  }

  /// They hang side by side from their segment, with its axes, and count from the joint `first`.
  void cast_twists(const Humanoid& body, Role segment, Role first) {
    std::vector<NodeIndex> twists;
    for (const TwistJoint& twist : body.twists) {
      const bool bends = scene_.nodes[twist.node].drive.kind == Drive::Kind::half_angle;
      if (twist.segment == segment && !bends) twists.push_back(twist.node);
    }
    std::ranges::stable_sort(
        twists, {}, [&](NodeIndex n) { return distance(at(n), at(casting_.roles[first])); });
    for (int i = 0; i < std::ssize(twists); ++i) {
      give(twists[i], twist_joint_name(family_, segment, i + 1), casting_.roles[segment],
           preset_roles_[segment]);
    }
  }

  const Scene& scene_;
  SkeletonFamily family_;
  Scene preset_;
  RoleMap preset_roles_;
  std::vector<Transform> preset_world_;
  std::vector<Mat4> world_;
  PresetCasting casting_;
};

/// The last joint on the way to the hips that rests by the origin: root motion is on it or above.
NodeIndex find_root(const Scene& scene, const Humanoid& body) {
  const std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  const float near = 0.2f * leg_length(body, world);
  for (NodeIndex n = scene.nodes[body[Role::hips]].parent; n != none; n = scene.nodes[n].parent) {
    const bool is_keyed = std::ranges::any_of(scene.clips, [&](const Clip& clip) {
      return std::ranges::count(clip.channels, n, &NodeChannel::node) > 0;
    });
    const bool is_joint = scene.nodes[n].kind == NodeKind::joint;
    if ((is_joint || is_keyed) && length(world[n].translation) < near) return n;
  }
  return none;
}

}  // namespace

PresetCasting cast_preset(Scene& scene, const Humanoid& body, std::span<const Transform> reference,
                          SkeletonFamily family) {
  Pose pose(reference.begin(), reference.end());
  const bool has_root = (*preset_skeleton(family).declared_roles)[Role::hips] > 0;
  NodeIndex root = has_root ? find_root(scene, body) : none;
  if (has_root && root == none) {
    root = add_node(scene, {});
    pose.emplace_back();
  }
  return PresetCaster(scene, pose, family).cast(body, root);
}

void name_parts(Scene& scene, const PresetCasting& casting) {
  std::set<std::string> taken;
  std::set<std::string> in_use;
  for (std::size_t n = 0; n < casting.parts.size(); ++n) {
    Node& node = scene.nodes[n];
    if (casting.parts[n]) {
      node.name = casting.parts[n]->name;
      node.kind = NodeKind::joint;
      taken.insert(node.name);
    }
    in_use.insert(node.name);
  }
  UniqueNames names;
  for (const std::string& name : in_use) names.claim(name);
  for (std::size_t n = 0; n < casting.parts.size(); ++n) {
    std::string& name = scene.nodes[n].name;
    if (!casting.parts[n] && taken.contains(name)) name = names.claim(name);
  }
}

}  // namespace ossa
