#pragma once

#include <span>
#include <vector>

#include "ossa/model/mesh.h"

namespace ossa {

/// Points spread evenly over the outside of a mesh, however it is cut into triangles.
struct SkinSamples {
  std::vector<Vec3> points;
  std::vector<Vec3> normals;         ///< Outward.
  std::vector<VertexIndex> corners;  ///< For each, the nearest corner of its triangle.

  std::size_t size() const { return points.size(); }
};

/// Each sample is the furthest from those before it, so any first few also cover the mesh, thin
/// limbs included. There are none if the mesh has no area.
SkinSamples sample_skin(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                        std::size_t count);

/// The first `count` samples, turned, scaled evenly and moved.
SkinSamples placed_samples(const SkinSamples& samples, std::size_t count,
                           const Transform& placement);

}  // namespace ossa
