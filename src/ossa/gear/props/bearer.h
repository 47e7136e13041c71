#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ossa/gear/wearer.h"
#include "ossa/geometry/rays.h"
#include "ossa/model/wear.h"

namespace ossa::props {

// Rigid items are placed in upright space: the wearer's world, turned so that its left lies along
// X, its head along Y, and it faces Z.

/// Triangles that an item may lie on.
struct Bed {
  Bed(std::span<const Vec3> all_points, std::span<const Triangle> some_triangles);

  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
  std::vector<Vec3> corners;  ///< The points that are in some triangle.
  RayCaster rays;
};

/// Part of the wearer on one of its shapes, in upright space.
struct Bearer {
  int morph = none;         ///< In Wearer::morphs; `none` is the base.
  std::vector<Mat4> world;  ///< Of every node, even a socket that is newer than the Wearer.
  Bed skin;
  Bed gear;

  Vec3 at(NodeIndex node) const { return {world[node][3]}; }
};

/// Whether the skin and gear that mostly follow a joint take part.
using JointFilter = std::function<bool(NodeIndex)>;

/// The base, and then each shape morph, with the gear of those kinds that the scene wears.
std::vector<Bearer> bearers_of(const Scene& scene, const Wearer& wearer, const JointFilter& bears,
                               std::span<const WearKind> kinds);

/// Whether the node is the role's or hangs below it.
bool is_under(const Scene& scene, const Humanoid& body, NodeIndex node, Role role);
/// The arm that a node is part of, hand included.
std::optional<Side> arm_of(const Scene& scene, const Humanoid& body, NodeIndex node);

std::vector<Vec3> transformed(const Mat4& matrix, std::span<const Vec3> points);
Bounds bounds_of(std::span<const Vec3> points);

}  // namespace ossa::props
