#include "ossa/humanoid/search/bones.h"

#include <ranges>

#include "ossa/model/pose.h"

namespace ossa::search {
namespace {

/// Less than this, summed over all vertices, is a slip of the weight brush.
constexpr float stray_weight = 0.5f;

/// A mesh at the end of the hierarchy is only carried, unless the body is made of such meshes.
std::vector<bool> find_attachments(const Scene& scene) {
  const std::vector<std::vector<NodeIndex>> children = children_of_all(scene);
  std::vector<int> meshes_carried(scene.nodes.size());
  for (const Node& node : scene.nodes) {
    if (node.mesh != none && node.parent != none) ++meshes_carried[node.parent];
  }
  std::vector<bool> attached(scene.nodes.size());
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    const Node& node = scene.nodes[i];
    if (node.mesh == none || node.kind == NodeKind::joint || !children[i].empty()) continue;
    if (node.parent == none) continue;
    const Node& parent = scene.nodes[node.parent];
    const bool on_pivot = parent.mesh == none && meshes_carried[node.parent] == 1;
    attached[i] = node.skin != none || parent.kind == NodeKind::joint || on_pivot;
  }
  return attached;
}

/// `sum` is a weighted sum of points, with the total weight in `w`.
void add_skin(Bone& bone, Vec4 sum) {
  bone.weight += sum.w;
  bone.skin_centre += Vec3(sum);
}

void weigh_skinned(const Scene& scene, const Mesh& mesh, const Skin& skin, Bones& bones) {
  std::vector<Vec4> sums(skin.joints.size());
  for (const Surface& surface : mesh.surfaces) {
    if (surface.influences.empty()) continue;
    for (std::size_t v = 0; v < surface.positions.size(); ++v) {
      const Vec4 point(surface.positions[v], 1);
      for (const auto [joint, weight] : surface.influences.of(v)) sums[joint] += weight * point;
    }
  }
  for (std::size_t j = 0; j < sums.size(); ++j) {
    const Node& joint = scene.nodes[skin.joints[j]];
    const Vec4 sum = skin.inverse_binds[j] * sums[j];
    add_skin(bones.all[skin.joints[j]], sum);
    // Mending may have handed all of a limb's skin to the joints that follow it.
    if (joint.drive.kind == Drive::Kind::keys || joint.parent == none) continue;
    add_skin(bones.all[joint.parent], to_matrix(joint.rest) * sum);
  }
}

Vec4 sum_of_points(const Mesh& mesh) {
  Vec4 sum(0);
  for (const Surface& surface : mesh.surfaces) {
    for (const Vec3 point : surface.positions) sum += Vec4(point, 1);
  }
  return sum;
}

void weigh_bones(const Scene& scene, const std::vector<bool>& attached, Bones& bones) {
  std::vector<Vec4> rigid(scene.meshes.size());  // once a mesh, however many nodes show it
  for (NodeIndex i = 0; i < std::ssize(scene.nodes); ++i) {
    const Node& node = scene.nodes[i];
    if (node.mesh == none) continue;
    if (node.skin != none) {
      weigh_skinned(scene, scene.meshes[node.mesh], scene.skins[node.skin], bones);
      continue;
    }
    Vec4& sum = rigid[node.mesh];
    if (sum.w == 0) sum = sum_of_points(scene.meshes[node.mesh]);
    add_skin(bones.all[attached[i] ? node.parent : i],
             attached[i] ? to_matrix(node.rest) * sum : sum);
  }
  for (Bone& bone : std::views::reverse(bones.all)) {
    if (bone.weight < stray_weight) bone.weight = 0;
    if (bone.weight > 0) bone.skin_centre /= bone.weight;
    bone.flesh += bone.weight;
    if (bone.parent != none) bones.all[bone.parent].flesh += bone.flesh;
  }
  // A floor or a prop beside bare bones says nothing about them.
  constexpr int fewest_parts = 5;
  const auto moves_skin = [](const Bone& bone) { return bone.weight > 0; };
  bones.has_skin = std::ranges::count_if(bones.all, moves_skin) >= fewest_parts;
}

bool changes(const Curve& rotation) {
  constexpr std::size_t samples = 8;
  constexpr float noise_rad = radians(0.5f);
  const Quat first = sample_rotation(rotation, rotation.times.front());
  const std::size_t keys = rotation.times.size();
  for (std::size_t key = 1; key < keys; key += keys / samples + 1) {
    const Quat later = sample_rotation(rotation, rotation.times[key]);
    if (angle_between(first, later) > noise_rad) return true;
  }
  return false;
}

}  // namespace

Bones gather_bones(const Scene& scene) {
  const std::vector<bool> attached = find_attachments(scene);
  const bool has_joints = std::ranges::count(scene.nodes, NodeKind::joint, &Node::kind) > 0;
  const int node_count = static_cast<int>(scene.nodes.size());
  Bones bones{std::vector<Bone>(node_count)};
  for (NodeIndex i = 0; i < node_count; ++i) {
    const Node& node = scene.nodes[i];
    Bone& bone = bones.all[i];
    bone.parent = node.parent;
    bone.name = read_name(node.name);
    if (node.drive.kind == Drive::Kind::twist) bone.name.aside = Aside::twist;
    if (node.drive.kind == Drive::Kind::half_angle) bone.name.aside = Aside::control;
    bone.is_tip = node.kind == NodeKind::tip || attached[i];
    bone.is_helper = has_joints && node.kind != NodeKind::joint;
    if (node.parent != none && !attached[i] && !node.is_socket)
      bones.all[node.parent].children.push_back(i);
  }
  weigh_bones(scene, attached, bones);
  for (const Clip& clip : scene.clips) {
    for (const NodeChannel& channel : clip.channels) {
      bool& turns = bones.all[channel.node].turns;
      turns = turns || (channel.property == Property::rotation && changes(channel.curve));
    }
  }
  for (int i = 0; i < node_count; ++i) {
    if (bones[i].weight == 0 || !bones[i].children.empty()) continue;
    bones.all[i].children.push_back(bones.size());
    bones.all.push_back({.parent = i, .is_tip = true});
  }
  return bones;
}

void place_bones(Bones& bones, const Scene& scene, std::span<const Transform> local) {
  const std::vector<Mat4> world = world_matrices(scene, local);
  for (int i = bones.size() - 1; i >= 0; --i) {
    Bone& bone = bones.all[i];
    bone.position = i < std::ssize(world) ? Vec3(world[i][3])
                                          : transform_point(world[bone.parent],
                                                            2.0f * bones[bone.parent].skin_centre);
    // Scales can multiply up past a float; the searches sort by length, which must stay a number.
    if (!std::isfinite(dot(bone.position, bone.position) * 16)) bone.position = Vec3(0);
    bone.reach = 0;
    bone.farthest = i;
    for (const int child : bone.children) {
      const float reach = bones.distance(i, child) + bones[child].reach;
      if (reach <= bone.reach) continue;
      bone.reach = reach;
      bone.farthest = bones[child].farthest;
    }
  }
}

bool is_within(const Bones& bones, int bone, int ancestor) {
  while (bone > ancestor) bone = bones[bone].parent;
  return bone == ancestor;
}

std::vector<int> bones_below(const Bones& bones, int top, std::span<const int> skipped) {
  std::vector<int> found{top};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const int child : bones[found[i]].children) {
      if (std::ranges::count(skipped, child) == 0) found.push_back(child);
    }
  }
  found.erase(found.begin());
  return found;
}

std::vector<int> path_down(const Bones& bones, int top, int bottom) {
  std::vector<int> path;
  for (int bone = bottom; bone > top; bone = bones[bone].parent) path.push_back(bone);
  std::ranges::reverse(path);
  return path;
}

bool is_marker(const Bones& bones, int bone) {
  const Bone& it = bones[bone];
  if (it.is_tip || it.name.aside == Aside::marker) return true;
  const bool idle = bones.has_skin ? it.flesh == 0 : it.is_helper && !it.turns;
  return idle && it.children.empty() && it.name.part == Part::unknown;
}

Station station_of(Vec3 point, Vec3 start, Vec3 end) {
  const Vec3 span = end - start;
  const float squared = std::max(dot(span, span), 1e-30f);
  const float along = dot(point - start, span) / squared;
  return {along, distance(point, start + along * span) / std::sqrt(squared)};
}

}  // namespace ossa::search
