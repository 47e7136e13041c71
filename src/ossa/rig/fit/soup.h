#pragma once

#include <vector>

#include "ossa/model/mesh.h"

/// The parts of `fit_body`. Once a mesh has been oriented they work in body space: its soles on
/// Y = 0, its top at Y = 1, its left along +X and its plane of symmetry at X = 0.
namespace ossa::fitting {

/// Welded triangles. Positions that no triangle uses do not count.
struct Soup {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;

  std::array<Vec3, 3> corners(const Triangle& t) const {
    return {positions[t[0]], positions[t[1]], positions[t[2]]};
  }
  /// Along the normal, and as long as the area is large.
  Vec3 area_vector(const Triangle& t) const {
    const auto [a, b, c] = corners(t);
    return cross(b - a, c - a) / 2.0f;
  }
};

Bounds bounds_of(const Soup& soup);
inline float longest_side(const Bounds& box) {
  return std::max({box.size().x, box.size().y, box.size().z});
}

Soup transformed(Soup soup, const Mat4& matrix);
/// The triangles that come within `radius` of `centre`, roughly, with only their own vertices.
Soup cropped(const Soup& soup, Vec3 centre, float radius);

struct SurfaceSample {
  Vec3 position;
  VertexIndex vertex = 0;  ///< A corner of its triangle.
};

/// Spread evenly by area, so that statistics do not depend on how finely a part was modelled.
std::vector<SurfaceSample> sample_surface(const Soup& soup, int count);

/// 1 at `expected`, and 0.37 where `value` is `spread` away.
inline float likeness(float value, float expected, float spread) {
  return std::exp(-square((value - expected) / spread));
}

inline Vec3 mirrored(Vec3 p) { return {-p.x, p.y, p.z}; }

}  // namespace ossa::fitting
