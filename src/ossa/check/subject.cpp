#include "ossa/check/subject.h"

#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"

namespace ossa::checks {
namespace {

constexpr float standard_leg_mm = 850;
constexpr float standard_height_mm = 1800;
constexpr float weld_tolerance = 3e-6f;  ///< Of size: a few steps of a float.

/// One matrix places a whole mesh, so that copies of a vertex coincide whatever their weights.
Mat4 mesh_to_world(const Scene& scene, NodeIndex index, std::span<const Mat4> bind) {
  const Node& node = scene.nodes[index];
  for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
    if (node.skin == none || surface.influences.items.empty()) continue;
    const Skin& skin = scene.skins[node.skin];
    const std::uint32_t slot = surface.influences.items.front().joint;
    return bind[skin.joints[slot]] * skin.inverse_binds[slot];
  }
  return bind[index];
}

std::vector<Vec3> modelled_points(const Scene& scene, std::span<const Mat4> bind) {
  std::vector<Vec3> points;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (scene.nodes[n].mesh == none) continue;
    const Mat4 placement = mesh_to_world(scene, n, bind);
    for (const Surface& surface : scene.meshes[scene.nodes[n].mesh].surfaces) {
      for (const Vec3 p : surface.positions) points.push_back(transform_point(placement, p));
    }
  }
  return points;
}

void mark_skin(Subject& subject) {
  const Scene& scene = subject.scene;
  subject.has_skin.resize(scene.nodes.size());
  std::vector<bool> in_skin;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    if (node.mesh == none) continue;
    if (node.skin == none) subject.has_skin[n] = true;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      in_skin.insert(in_skin.end(), surface.positions.size(), node.skin != none);
    }
  }
  subject.is_skinned.resize(in_skin.size());
  for (const Triangle& triangle : subject.rest.triangles) {
    for (const VertexIndex v : triangle) subject.is_skinned[v] = in_skin[v];
  }
  for (std::size_t v = 0; v < in_skin.size(); ++v) {
    if (!subject.is_skinned[v]) continue;
    ++subject.skinned_count;
    for (const JointWeight& it : subject.weights[v]) subject.has_skin[it.joint] = true;
  }
  subject.moves_skin = subject.has_skin;
  for (NodeIndex n = std::ssize(scene.nodes) - 1; n >= 0; --n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (parent != none && subject.moves_skin[n]) subject.moves_skin[parent] = true;
  }
}

/// Props and scenery do not count where there is skin.
void measure_size(Subject& subject, std::span<const Vec3> points) {
  Bounds bounds;
  for (std::size_t v = 0; v < points.size(); ++v) {
    if (subject.skinned_count == 0 || subject.is_skinned[v]) bounds.add(points[v]);
  }
  if (points.empty()) {
    for (const Transform& node : subject.bind) bounds.add(node.translation);
  }
  const Vec3 size = bounds.size();
  const float longest = std::max({size.x, size.y, size.z});
  const float leg_m = subject.body ? leg_length(*subject.body, subject.rest.world) : 0;
  const bool stands = subject.body && size.y > 0.5f * longest;
  if (std::isnormal(longest)) subject.size_m = stands ? size.y : longest;
  subject.mm = std::isnormal(leg_m) ? leg_m / standard_leg_mm : subject.size_m / standard_height_mm;
}

}  // namespace

Subject make_subject(const Scene& scene, const CheckOptions& options) {
  Subject subject{scene, options,
                  options.humanoid ? options.humanoid : find_humanoid(scene).humanoid};
  subject.rest = resting_skin(scene, subject.body ? &*subject.body : nullptr);
  subject.weights = skin_weights(scene);
  mark_skin(subject);

  const Pose bound = bind_pose(scene).local;
  subject.bind = world_transforms(scene, bound);
  const std::vector<Vec3> points = modelled_points(scene, world_matrices(scene, bound));
  measure_size(subject, points);
  subject.modelled = weld(points, subject.rest.triangles, weld_tolerance * subject.size_m);
  return subject;
}

Place Measure::at(float value, std::string what, std::string joint,
                  std::optional<Vec3> position) const {
  return {.value = value,
          .what = std::move(what),
          .joint = std::move(joint),
          .position = position,
          .kind = std::string(kind),
          .status = limit.judge(value),
          .limit = limit.fail,
          .unit = std::string(unit),
          .cause = std::string(cause),
          .remedy = std::string(remedy)};
}

std::string count_vertices(std::size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "vertex" : "vertices");
}

void VertexTally::add(NodeIndex joint, VertexIndex vertex, float value, bool is_fault) {
  Region& region = regions_.try_emplace(joint, Region{vertex, value}).first->second;
  if (value > region.value) region = {vertex, value, region.faults};
  region.faults += is_fault ? 1 : 0;
}

}  // namespace ossa::checks
