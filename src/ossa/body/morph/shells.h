#pragma once

#include <array>
#include <vector>

#include "ossa/geometry/weld.h"

namespace ossa::morphing {

/// One connected piece of a mesh.
struct Shell {
  std::vector<VertexIndex> vertices;
  float area = 0;
  Bounds bounds;
};

struct RankedShells {
  std::vector<Shell> shells;  ///< The largest first.
  std::vector<int> of_vertex;
};

RankedShells rank_shells(const WeldedMesh& mesh);

/// Whether a shell is as small as an eye, a tongue or a brow on a body of human size.
inline bool is_small_part(const Shell& shell) { return length(shell.bounds.size()) < 0.12f; }

/// Whether it is an eyeball, going by its size and shape.
inline bool is_ball(const Shell& shell) {
  const Vec3 size = shell.bounds.size();
  const float longest = std::max({size.x, size.y, size.z});
  return longest < 0.06f && std::min({size.x, size.y, size.z}) > 0.5f * longest;
}

/// Pairs of vertices that join every shell to a larger one: all that lie within `reach_m` of one,
/// or failing those, the nearest few.
std::vector<std::array<VertexIndex, 2>> shell_ties(const WeldedMesh& mesh, float reach_m);

/// The triangles that can be seen from outside, each wound to face the way that it is seen from.
/// That leaves out mouths, the backs of eyes, and skin under clothes.
std::vector<Triangle> outer_triangles(const WeldedMesh& mesh);

/// Twice the triangle's area, along its normal.
inline Vec3 area_normal(std::span<const Vec3> positions, const Triangle& t) {
  return cross(positions[t[1]] - positions[t[0]], positions[t[2]] - positions[t[0]]);
}

/// A value inside a triangle, from those at its corners.
template <class Values>
auto interpolate(const Values& values, const Triangle& t, Vec3 weights) {
  return weights.x * values[t[0]] + weights.y * values[t[1]] + weights.z * values[t[2]];
}

inline float mean_distance(std::span<const Vec3> a, std::span<const Vec3> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += distance(a[i], b[i]);
  return sum / a.size();
}

inline Bounds bounds_of(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  return bounds;
}

}  // namespace ossa::morphing
