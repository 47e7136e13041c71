#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ossa/geometry/rays.h"

namespace ossa::clipping {

/// Where a ray's line meets the plane of a triangle. The weights may lie outside it, and are not
/// finite if the two are parallel. Möller and Trumbore, 1997.
inline RayHit meet_plane(std::span<const Vec3> points, const Triangle& corners, const Ray& ray) {
  const Vec3 a = points[corners[0]];
  const Vec3 ab = points[corners[1]] - a;
  const Vec3 ac = points[corners[2]] - a;
  const Vec3 p = cross(ray.direction, ac);
  const Vec3 q = cross(ray.origin - a, ab);
  const float scale = 1 / dot(ab, p);
  return {.t = dot(ac, q) * scale,
          .weights = Vec2(dot(ray.origin - a, p), dot(ray.direction, q)) * scale,
          .front = scale > 0};
}

/// The weights of all three corners.
inline Vec3 corner_shares(const RayHit& hit) {
  return {1 - hit.weights.x - hit.weights.y, hit.weights.x, hit.weights.y};
}

/// Triangles overlap by a hair: a shell's vertices lie right on the normals of the skin's.
inline bool is_inside(const RayHit& hit) {
  constexpr float hair = 1e-3f;
  const Vec3 shares = corner_shares(hit);
  return shares.x >= -hair && shares.y >= -hair && shares.z >= -hair;
}

/// Which side of a triangle a ray must meet.
enum class Face { either, front, back };

/// A tree of boxes over triangles that move. It is arranged once, and then only its boxes are
/// renewed for each pose, which takes a small part of the time that building a RayCaster does.
class TriangleTree {
 public:
  TriangleTree() = default;
  TriangleTree(std::span<const Vec3> points, std::span<const Triangle> triangles);

  void fit_boxes(std::span<const Vec3> points, std::vector<Bounds>& out_boxes) const;
  /// `boxes` must have been fitted to `points`.
  std::optional<RayHit> nearest(std::span<const Vec3> points, std::span<const Bounds> boxes,
                                Ray ray, Face face) const;

 private:
  /// Its first child follows it. A leaf has triangles, and any other branch none.
  struct Branch {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t next = 0;  ///< The first branch that is not below this one.
    std::uint32_t first_vertex = 0;
    std::uint32_t vertex_count = 0;
  };

  void split(std::span<const Vec3> centres, std::uint32_t first, std::uint32_t count);

  std::vector<Branch> branches_;
  std::vector<std::uint32_t> numbers_;  ///< Of the triangles as they were given, leaf after leaf.
  std::vector<Triangle> triangles_;     ///< In that order.
  std::vector<VertexIndex> vertices_;   ///< Leaf after leaf, and once in each.
};

}  // namespace ossa::clipping
