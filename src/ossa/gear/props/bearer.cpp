#include "ossa/gear/props/bearer.h"

#include "ossa/base/parallel.h"

namespace ossa::props {
namespace {

std::vector<Triangle> bearing(std::vector<Triangle> triangles, std::span<const Weights> weights,
                              const std::vector<bool>& bears) {
  std::erase_if(triangles, [&](const Triangle& corners) {
    return std::ranges::none_of(corners, [&](VertexIndex v) {
      const NodeIndex joint = heaviest_joint(weights[v]);
      return joint != none && bears[joint];
    });
  });
  return triangles;
}

std::vector<Vec3> points_in_use(std::span<const Vec3> points, std::span<const Triangle> triangles) {
  std::vector<bool> used(points.size());
  for (const auto [a, b, c] : triangles) used[a] = used[b] = used[c] = true;
  std::vector<Vec3> kept;
  for (std::size_t v = 0; v < points.size(); ++v) {
    if (used[v]) kept.push_back(points[v]);
  }
  return kept;
}

}  // namespace

Bed::Bed(std::span<const Vec3> all_points, std::span<const Triangle> some_triangles)
    : points(all_points.begin(), all_points.end()),
      triangles(some_triangles.begin(), some_triangles.end()),
      corners(points_in_use(points, triangles)),
      rays(points, triangles) {}

std::vector<Bearer> bearers_of(const Scene& scene, const Wearer& wearer, const JointFilter& bears,
                               std::span<const WearKind> kinds) {
  std::vector<bool> joints(scene.nodes.size());
  for (NodeIndex n = 0; n < std::ssize(joints); ++n) joints[n] = bears(n);
  std::vector<NodeIndex> worn = worn_nodes(scene);
  std::erase_if(worn, [&](NodeIndex n) {
    return std::ranges::count(kinds, scene.meshes[scene.nodes[n].mesh].wear->kind) == 0;
  });
  const auto skin = bearing(wearer.skin.triangles, wearer.weights, joints);
  const auto gear = bearing(triangles_of(scene, worn), weights_of(scene, worn), joints);

  std::vector<int> shapes{none};
  for (int m = 0; m < std::ssize(wearer.morphs); ++m) {
    if (wearer.morphs[m].kind == MorphKind::shape) shapes.push_back(m);
  }
  const Mat4 upright = mat4_cast(conjugate(wearer.facing));
  std::vector<std::optional<Bearer>> made(shapes.size());
  parallel_for(shapes.size(), [&](std::size_t i) {
    const WearerMorph* morph = shapes[i] == none ? nullptr : &wearer.morphs[shapes[i]];
    const Scene shaped = standing_scene(scene, wearer.pose, morph ? morph->target : MorphTarget());
    std::vector<Mat4> world = world_matrices(shaped, rest_pose(shaped).local);
    for (Mat4& matrix : world) matrix = upright * matrix;
    made[i] = {shapes[i], std::move(world),
               Bed(transformed(upright, morph ? morph->positions : wearer.skin.positions), skin),
               Bed(transformed(upright, points_at_rest(shaped, worn)), gear)};
  });
  std::vector<Bearer> bearers;
  bearers.reserve(made.size());
  for (std::optional<Bearer>& it : made) bearers.push_back(std::move(*it));
  return bearers;
}

bool is_under(const Scene& scene, const Humanoid& body, NodeIndex node, Role role) {
  return body.has(role) && descends_from(scene, node, body[role]);
}

std::optional<Side> arm_of(const Scene& scene, const Humanoid& body, NodeIndex node) {
  for (const Side side : both_sides) {
    const Limb limb = arm(side);
    if (is_under(scene, body, node, limb.upper) || is_under(scene, body, node, limb.end)) {
      return side;
    }
  }
  return std::nullopt;
}

std::vector<Vec3> transformed(const Mat4& matrix, std::span<const Vec3> points) {
  std::vector<Vec3> moved(points.size());
  std::ranges::transform(points, moved.begin(), [&](Vec3 p) { return transform_point(matrix, p); });
  return moved;
}

Bounds bounds_of(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  return bounds;
}

}  // namespace ossa::props
