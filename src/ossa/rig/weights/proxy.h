#pragma once

#include <vector>

#include "ossa/geometry/topology.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/weights.h"

namespace ossa::binding {

struct Segment {
  Vec3 from{0};
  Vec3 to{0};

  /// How far along it the nearest point to `point` lies, from 0 to 1.
  float share_at(Vec3 point) const {
    const Vec3 along = to - from;
    return std::clamp(dot(point - from, along) / std::max(dot(along, along), 1e-30f), 0.0f, 1.0f);
  }
  Vec3 nearest(Vec3 point) const { return from + share_at(point) * (to - from); }
};

/// The mesh that weights are solved on: the welded one, with no more detail than weights can have.
struct Proxy {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;
  std::vector<float> areas;
  Shells shells;
  std::vector<VertexIndex> merged;  ///< For each welded vertex, the one that it became.
  float size = 0;                   ///< The longest side of its box.
};

/// Weights change over distances like that to the skeleton, so vertices much closer together than
/// that are merged. Only edges are collapsed, which never closes a gap.
Proxy make_proxy(const WeldedMesh& mesh, std::span<const Segment> skeleton);

/// Interpolates the proxy's weights at the welded vertices.
std::vector<Weights> weights_from_proxy(const Proxy& proxy, std::span<const Weights> weights,
                                        const WeldedMesh& mesh);

/// The weights at a point of a triangle.
Weights mix_corners(std::span<const Weights> weights, const Triangle& triangle, Vec3 shares);

}  // namespace ossa::binding
