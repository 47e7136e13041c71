#include "support/designs.h"

#include "ossa/body/mannequin.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/model/shape.h"
#include "ossa/rig/lod.h"
#include "support/posed.h"

namespace ossa {
namespace {

/// Makes the rest pose the bind pose of those points, which are in the order of `skin_points`.
void remodel(Scene& scene, std::span<const Vec3> points) {
  for (Surface& surface : scene.meshes.front().surfaces) {
    surface.positions = std::vector(points.begin(), points.begin() + std::ssize(surface.positions));
    surface.normals = {};
    points = points.subspan(surface.positions.size());
  }
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  Skin& skin = scene.skins.front();
  for (std::size_t j = 0; j < skin.joints.size(); ++j) {
    skin.inverse_binds[j] = inverse(world[skin.joints[j]]);
  }
}

}  // namespace

const Scene& light_mannequin() {
  static const Scene light = [] {
    Scene scene = make_mannequin();
    simplify_meshes(scene, 5000);
    return scene;
  }();
  return light;
}

Scene sculpted(Scene scene, const Sculpt& sculpt, bool with_joints) {
  std::vector<Vec3> points = resting_points(scene);
  std::ranges::transform(points, points.begin(), sculpt);
  std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  for (std::size_t n = 0; with_joints && n < world.size(); ++n) {
    Node& node = scene.nodes[n];
    if (node.parent == none) continue;
    world[n].translation = sculpt(world[n].translation);
    node.rest.translation = local_point(world[node.parent], world[n].translation);
  }
  remodel(scene, points);
  return scene;
}

Scene turned(Scene scene, Role left, Vec3 axis, float angle_deg) {
  const std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  for (const Side side : both_sides) {
    const NodeIndex n = (*scene.declared_roles)[on(side, left)];
    const Quat turn = turn_about(on(side, axis), sign_of(side) * radians(angle_deg));
    Node& node = scene.nodes[n];
    node.rest.rotation = local_rotation(world[node.parent], turn * world[n].rotation);
  }
  remodel(scene, resting_points(scene));
  return scene;
}

Scene remeshed(Scene scene) {
  Surface& surface = scene.meshes.front().surfaces.front();
  std::vector<VertexIndex> corners = surface.corners.copy();
  corners.insert(corners.end(), surface.corners.begin(), surface.corners.begin() + 3);
  surface.corners = std::move(corners);
  return scene;
}

void add_triangles(Scene& scene, std::vector<Vec3> positions, std::span<const Triangle> triangles) {
  std::vector<VertexIndex> corners;
  for (const Triangle& t : triangles) corners.insert(corners.end(), t.begin(), t.end());
  add_node(scene, {.mesh = static_cast<MeshIndex>(scene.meshes.size())});
  scene.meshes.push_back(
      {.surfaces = {{.corners = std::move(corners), .positions = std::move(positions)}}});
}

Scene bare(const Scene& scene) {
  Scene mesh;
  add_triangles(mesh, resting_points(scene), scene_triangles(scene));
  return mesh;
}

std::vector<Vec3> resting_points(const Scene& scene) {
  std::vector<Vec3> points;
  for (const SkinPoint& point : posed_at(scene, nullptr, 0).points)
    points.push_back(point.position);
  return points;
}

Vec3 resting_joint(const Scene& scene, Role role) {
  return world_transforms(scene, rest_pose(scene).local)[(*scene.declared_roles)[role]].translation;
}

std::pair<float, float> vertex_gaps(const Scene& a, const Scene& b) {
  const std::vector<Vec3> first = resting_points(a);
  const std::vector<Vec3> second = resting_points(b);
  float sum = 0;
  float largest = 0;
  for (std::size_t v = 0; v < first.size(); ++v) {
    sum += distance(first[v], second.at(v));
    largest = std::max(largest, distance(first[v], second[v]));
  }
  return {sum / first.size(), largest};
}

Morphed morphed(Scene base, const Scene& design, const DesignOptions& options) {
  Warnings warnings;
  const auto prepared = morphing::morph_base(base, *find_humanoid(base).humanoid, false);
  DesignReport report = add_design(base, prepared, "new", design, options, warnings);
  set_shape(base, std::array{MorphWeight{"new", 1}});
  return {std::move(base), std::move(report)};
}

}  // namespace ossa
