#include "ossa/rig/convert/rehang.h"

#include <glm/gtc/matrix_inverse.hpp>

#include "ossa/base/parallel.h"
#include "ossa/model/pose.h"
#include "ossa/rig/convert/mesh_space.h"
#include "ossa/rig/convert/rehang_clip.h"

namespace ossa {
namespace {

std::vector<NodeIndex> path_up(const Scene& scene, NodeIndex from, NodeIndex ancestor) {
  std::vector<NodeIndex> path;
  for (NodeIndex n = from; n != ancestor; n = scene.nodes[n].parent) path.push_back(n);
  return path;
}

std::vector<Route> find_routes(const Scene& scene, std::span<const Hanging> hangings,
                               const Mat4& placement) {
  std::vector<Route> routes;
  for (NodeIndex n = 0; n < std::ssize(hangings); ++n) {
    const auto& [parent, change] = hangings[n];
    const NodeIndex old = scene.nodes[n].parent;
    const Mat4 before = parent == none ? placement : inverse(hangings[parent].change);
    if (parent == old && before == Mat4(1) && change == Mat4(1)) continue;
    const NodeIndex shared =
        parent == none || old == none ? none : common_ancestor(scene, parent, old);
    routes.push_back(
        {n, path_up(scene, parent, shared), path_up(scene, old, shared), before, change});
  }
  return routes;
}

/// Rounding leaves a scale of 0.9999999 where 1 is meant, and engines take that for a scaled joint.
Transform tidied(Transform t) {
  constexpr float rounding = 1e-6f;
  if (distance(t.scale, Vec3(1)) < 100 * rounding) t.scale = Vec3(1);
  if (length(t.translation) < rounding) t.translation = Vec3(0);
  if (angle_between(t.rotation, Quat()) < rounding) t.rotation = Quat();
  return t;
}

/// A joint's offset is what is left of its shift in the world once its parent's is taken off.
std::vector<JointOffset> rehung_offsets(const Scene& scene, std::span<const JointOffset> offsets,
                                        std::span<const Hanging> hangings,
                                        std::span<const Mat4> bind_world, const Mat4& placement) {
  std::vector<Vec3> shifts(scene.nodes.size());
  for (const auto& [node, offset] : offsets) shifts[node] += offset;
  for (std::size_t n = 0; n < shifts.size(); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (parent != none) shifts[n] = shifts[parent] + Mat3(bind_world[parent]) * shifts[n];
  }
  std::vector<JointOffset> rehung;
  for (NodeIndex n = 0; n < std::ssize(shifts); ++n) {
    const NodeIndex parent = hangings[n].parent;
    const Vec3 offset = parent == none
                            ? Mat3(placement) * shifts[n]
                            : inverse(Mat3(bind_world[parent] * hangings[parent].change)) *
                                  (shifts[n] - shifts[parent]);
    if (offset != Vec3(0) && is_finite(offset)) rehung.push_back({n, offset});
  }
  return rehung;
}

void rehang_driver(const Scene& scene, std::span<const Hanging> hangings, PoseDriver& driver) {
  const auto turn_of = [&](NodeIndex node) {
    return node == none ? Quat() : to_transform(hangings[node].change).rotation;
  };
  const NodeIndex seen_from =
      driver.relative_to == none ? scene.nodes[driver.node].parent : driver.relative_to;
  driver.rotation = conjugate(turn_of(seen_from)) * driver.rotation * turn_of(driver.node);
  if (seen_from != hangings[driver.node].parent) driver.relative_to = seen_from;
}

}  // namespace

std::vector<Hanging> hangings_of(const Scene& scene) {
  std::vector<Hanging> hangings;
  hangings.reserve(scene.nodes.size());
  for (const Node& node : scene.nodes) hangings.push_back({node.parent});
  return hangings;
}

Mat4 change_to_axes(const Mat4& world, Quat rotation) {
  if (!std::isnormal(determinant(Mat3(world)))) return Mat4(1);
  const Mat4 change(inverse(Mat3(world)) * mat3_cast(rotation));
  return is_nearly_identity(change) ? Mat4(1) : change;
}

NodeRemap rehang(Scene& scene, std::span<const Hanging> hangings, const Mat4& placement) {
  const std::vector<Route> routes = find_routes(scene, hangings, placement);
  Pose rest = rest_pose(scene).local;
  for (const Route& route : routes) {
    rest[route.node] = tidied(route.new_local([&](NodeIndex n) { return scene.nodes[n].rest; }));
  }
  parallel_for(scene.clips.size(), [&](std::size_t i) {
    Clip& clip = scene.clips[i];
    clip.channels = rehung_channels(scene, clip, routes, rest);
    clip.ground_velocity = Mat3(placement) * clip.ground_velocity;
  });

  const std::vector<Mat4> bind_world = world_matrices(scene, bind_pose(scene).local);
  for (Morph& morph : scene.morphs) {
    if (morph.driver) rehang_driver(scene, hangings, *morph.driver);
    if (morph.joint_offsets.empty()) continue;
    morph.joint_offsets =
        rehung_offsets(scene, morph.joint_offsets, hangings, bind_world, placement);
  }
  for (Skin& skin : scene.skins) {
    for (std::size_t j = 0; j < skin.joints.size(); ++j) {
      Mat4& inverse_bind = skin.inverse_binds[j];
      inverse_bind = glm::affineInverse(hangings[skin.joints[j]].change) * inverse_bind;
    }
  }
  for (std::size_t n = 0; n < rest.size(); ++n) {
    scene.nodes[n].parent = hangings[n].parent;
    scene.nodes[n].rest = rest[n];
  }
  return sort_parents_first(scene);
}

}  // namespace ossa
