#include "ossa/pipeline/stage/set.h"

#include "ossa/geometry/rays.h"
#include "ossa/model/pose.h"
#include "ossa/runtime/skin.h"

namespace ossa::staging {

Scene make_block(Vec3 size, bool is_ramp, Vec3 color) {
  // A corner's bits say whether it is at the high end of X, Y and Z.
  constexpr std::array<std::array<int, 4>, 6> faces{
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  const auto corner = [&](int bits) {
    const bool is_up = (bits & 2) != 0 && (!is_ramp || (bits & 4) != 0);
    return size * Vec3((bits & 1) - 0.5f, is_up, (bits >> 2) - 0.5f);
  };
  std::vector<Vec3> positions, normals;
  for (const auto& [a, b, c, d] : faces) {
    for (const auto& triangle : {std::array{a, b, c}, std::array{a, c, d}}) {
      const Vec3 first = corner(triangle[0]);
      const Vec3 normal = unit(cross(corner(triangle[1]) - first, corner(triangle[2]) - first));
      if (normal == Vec3(0)) continue;
      for (const int bits : triangle) positions.push_back(corner(bits));
      normals.resize(positions.size(), normal);
    }
  }
  std::vector<VertexIndex> corners(positions.size());
  std::iota(corners.begin(), corners.end(), 0);
  const std::string name = is_ramp ? "ramp" : "box";
  const Surface surface{
      .corners = corners, .material = 0, .positions = positions, .normals = normals};
  return {.nodes = {{.name = name, .mesh = 0}},
          .meshes = {{name, {surface}}},
          .materials = {{.name = name, .base_color = {color, 1}, .metallic = 0}}};
}

perform::GroundHeight ground_of(std::span<const SetPiece> set) {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;
  for (const SetPiece& piece : set) {
    if (!piece.is_ground) continue;
    const Scene& scene = piece.scene;
    Skinner skinner(scene);
    std::vector<Vec3> points(skinner.vertex_count());
    skinner.deform(world_matrices(scene, rest_pose(scene).local), {}, points);
    for (const SkinnedSurface& shown : skinner.surfaces()) {
      const Mesh& mesh = scene.meshes[scene.nodes[shown.node].mesh];
      for (Triangle triangle : triangulate(mesh.surfaces[shown.surface])) {
        for (VertexIndex& vertex : triangle) vertex += positions.size() + shown.first_vertex;
        triangles.push_back(triangle);
      }
    }
    for (const Vec3 point : points) positions.push_back(transform_point(piece.placement, point));
  }
  if (triangles.empty()) return {};
  const float sky_m = std::ranges::max(positions, {}, &Vec3::y).y + 1;
  return [rays = RayCaster(positions, triangles), sky_m](float x, float z) {
    const std::optional<RayHit> hit = rays.nearest({{x, sky_m, z}, -axis_y});
    return hit ? sky_m - hit->t : 0;
  };
}

}  // namespace ossa::staging
