#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ossa/body/morph/matching.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/weights.h"

namespace ossa::morphing {

// All fitting happens on the *stage*, where a body stands along +Y facing +Z and is of human size.

/// The joints that a body has, by role.
using RolePoints = ByRole<std::optional<Vec3>>;

RolePoints role_points(const Humanoid& body, std::span<const Mat4> world, const Mat4& to_stage);

/// The rotation that stands a posed body along +Y, facing +Z.
Quat standing_turn(const Humanoid& body, std::span<const Transform> world);

/// A part of the body that turns as one, with its twist and helper joints.
struct Segment {
  Role role = Role::hips;
  NodeIndex node = none;
  int parent = none;  ///< Earlier in the list.
  int end = none;     ///< For a bone of a limb or a finger, the segment that it points at.
};

/// A rigged body, prepared for taking other shapes. Points are on the stage, in the bind pose.
struct MorphBase {
  Humanoid body;
  std::vector<NodeIndex> parents;
  std::vector<Mat4> world;  ///< Of each node, in the scene's own space.
  Mat4 to_stage;
  Bounds bounds;
  WeldedMesh mesh;
  MovingMesh moving;
  std::vector<Vec3> joints;  ///< Of each node.
  RolePoints roles;

  std::vector<Segment> segments;
  ByRole<int> segment_playing;   ///< `none` for a role that is no segment.
  std::vector<int> segment_of;   ///< For each node; `none` outside the body.
  std::vector<Weights> weights;  ///< Of each vertex. Their "joints" are segments.
  /// For each vertex, from 0 where it takes a design's shape to 1 in a hand that keeps its own.
  std::vector<float> kept;

  Vec3 pivot(int segment) const { return joints[segments[segment].node]; }
  float height() const { return bounds.size().y; }
};

/// With `fit_hands`, fingers are segments and nothing is kept.
MorphBase morph_base(const Scene& scene, const Humanoid& body, bool fit_hands);

/// The role on the body's left, or itself.
constexpr Role left_of(Role role) { return on(Side::left, role); }
constexpr bool is_finger(Role role) { return left_of(role) >= Role::left_thumb_metacarpal; }
/// From shoulder to wrist and from hip to ankle.
constexpr bool is_limb_joint(Role role) {
  return left_of(role) >= Role::left_upper_arm && left_of(role) <= Role::left_foot;
}
constexpr bool is_trunk(Role role) {
  return role < Role::neck || left_of(role) == Role::left_shoulder;
}

/// Half-way between a joint of the left side and its twin.
inline Vec3 middle(const RolePoints& points, Role left) {
  return (*points[left] + *points[opposite(left)]) / 2.0f;
}
inline Vec3 across(const RolePoints& points, Role left) {
  return *points[left] - *points[opposite(left)];
}

/// The rotation nearest to a matrix; the identity if it is flat or mirrors.
Quat nearest_rotation(const Mat3& matrix);

}  // namespace ossa::morphing
