#pragma once

#include <vector>

#include "ossa/model/mesh.h"

namespace ossa {

/// Triangles to which simple shapes are added, each a shell of its own.
struct Tubes {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;

  /// A cylinder that faces outward, with a ring of vertices every half radius or so.
  Tubes& add(Vec3 from, Vec3 to, float radius, bool capped = true) {
    constexpr VertexIndex sides = 16;
    const VertexIndex first = positions.size();
    const VertexIndex rings = 2 + 2 * distance(from, to) / radius;
    const Vec3 axis = unit(to - from);
    const Vec3 spoke = radius * unit(reject(axis_z, axis), axis_x);
    const auto at = [&](VertexIndex ring, VertexIndex i) {
      return first + ring * sides + i % sides;
    };
    for (VertexIndex ring = 0; ring < rings; ++ring) {
      for (VertexIndex i = 0; i < sides; ++i) {
        positions.push_back(mix(from, to, ring / (rings - 1.0f)) +
                            turn_about(axis, 2 * pi * i / sides) * spoke);
        if (ring == 0) continue;
        triangles.push_back({at(ring - 1, i), at(ring - 1, i + 1), at(ring, i + 1)});
        triangles.push_back({at(ring - 1, i), at(ring, i + 1), at(ring, i)});
      }
    }
    if (!capped) return *this;
    positions.insert(positions.end(), {from, to});
    for (VertexIndex i = 0; i < sides; ++i) {
      triangles.push_back({at(rings, 0), at(0, i + 1), at(0, i)});
      triangles.push_back({at(rings, 1), at(rings - 1, i), at(rings - 1, i + 1)});
    }
    return *this;
  }
};

}  // namespace ossa
