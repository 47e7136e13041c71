#pragma once

#include "ossa/body/mannequin.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/rig/fit/fit.h"

namespace ossa {

/// Loose triangles to fit a skeleton to, with the joints that they were made round.
struct BareShape {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;
  JointPlaces joints;

  BodyFit fit(const FitOptions& options = {}) const {
    return fit_body(positions, triangles, options);
  }

  BareShape& add_quad(Vec3 corner, Vec3 along, Vec3 across) {
    const VertexIndex first = positions.size();
    positions.insert(positions.end(),
                     {corner, corner + along, corner + along + across, corner + across});
    triangles.insert(triangles.end(),
                     {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
    return *this;
  }

  /// A closed cone, with flat ends.
  BareShape& add_rod(Vec3 from, Vec3 to, float radius, float end_radius) {
    constexpr VertexIndex sides = 12;
    constexpr VertexIndex rings = 9;
    const VertexIndex first = positions.size();
    const Vec3 along = unit(to - from);
    for (VertexIndex ring = 0; ring < rings; ++ring) {
      const float share = std::clamp((ring - 1.0f) / (rings - 3), 0.0f, 1.0f);
      const float out = ring == 0 || ring == rings - 1 ? 0 : std::lerp(radius, end_radius, share);
      for (VertexIndex i = 0; i < sides; ++i) {
        const Vec3 spoke =
            turn_about(along, 2 * pi * i / sides) * unit(reject(axis_z, along), axis_y);
        positions.push_back(mix(from, to, share) + out * spoke);
        if (ring == 0) continue;
        const VertexIndex here = first + ring * sides + i;
        const VertexIndex next = first + ring * sides + (i + 1) % sides;
        triangles.insert(triangles.end(),
                         {{here - sides, next - sides, next}, {here - sides, next, here}});
      }
    }
    return *this;
  }

  /// One on each side.
  BareShape& add_rods(Vec3 from, Vec3 to, float radius, float end_radius) {
    const Vec3 mirror(-1, 1, 1);
    return add_rod(from, to, radius, end_radius)
        .add_rod(mirror * from, mirror * to, radius, end_radius);
  }

  BareShape& move(const Transform& by) {
    for (Vec3& p : positions) p = transform_point(by, p);
    for (std::optional<Vec3>& p : joints.values) {
      if (p) p = transform_point(by, *p);
    }
    return *this;
  }
};

/// The mannequin, with some of its bones turned about axes of the world.
inline BareShape bare_mannequin(const std::vector<std::pair<Role, Quat>>& turns = {}) {
  const Scene scene = make_mannequin();
  Pose pose = rest_pose(scene).local;
  for (const auto& [role, turn] : turns) {
    const NodeIndex node = (*scene.declared_roles)[role];
    const std::vector<Transform> world = world_transforms(scene, pose);
    pose[node].rotation =
        local_rotation(world[scene.nodes[node].parent], turn * world[node].rotation);
  }
  const std::vector<Mat4> world = world_matrices(scene, pose);
  BareShape shape{.triangles = scene_triangles(scene)};
  for (const SkinPoint& point : skin_points(scene, world))
    shape.positions.push_back(point.position);
  for (const Role role : all_roles) {
    const NodeIndex node = (*scene.declared_roles)[role];
    if (node != none) shape.joints[role] = Vec3(world[node][3]);
  }
  return shape;
}

/// Of overlapping rods, 1 tall without its ears: a big head on no neck, and stubby legs.
inline BareShape bare_cartoon(int fingers = 0) {
  using enum Role;
  BareShape shape;
  shape.add_rod({0, 0.24f, 0}, {0, 0.6f, 0}, 0.15f, 0.11f)
      .add_rod({0, 0.58f, 0}, {0, 1, 0}, 0.2f, 0.2f)
      .add_rods({0.1f, 0.95f, 0}, {0.3f, 1.25f, 0}, 0.04f, 0.02f)
      .add_rods({0.05f, 0.5f, 0}, {0.37f, 0.5f, 0}, 0.04f, 0.025f)
      .add_rods({0.36f, 0.5f, 0}, {fingers == 0 ? 0.47f : 0.42f, 0.5f, 0}, 0.025f, 0.045f)
      .add_rods({0.08f, 0.3f, 0}, {0.08f, 0.02f, 0}, 0.055f, 0.04f)
      .add_rods({0.08f, 0.03f, -0.04f}, {0.08f, 0.03f, 0.12f}, 0.03f, 0.03f);
  for (int i = 0; i < fingers; ++i) {
    const float z = 0.035f - 0.07f * i / (fingers - 1);
    shape.add_rods({0.415f, 0.5f, z}, {0.48f, 0.5f, 1.5f * z}, 0.005f, 0.005f);
  }
  for (const auto& [role, p] : {std::pair(left_upper_arm, Vec3(0.12f, 0.5f, 0)),
                                std::pair(left_lower_arm, Vec3(0.245f, 0.5f, 0)),
                                std::pair(left_hand, Vec3(0.36f, 0.5f, 0)),
                                std::pair(left_upper_leg, Vec3(0.08f, 0.28f, 0)),
                                std::pair(left_lower_leg, Vec3(0.08f, 0.165f, 0)),
                                std::pair(left_foot, Vec3(0.08f, 0.05f, 0))}) {
    shape.joints[role] = p;
    shape.joints[opposite(role)] = p * Vec3(-1, 1, 1);
  }
  return shape;
}

}  // namespace ossa
