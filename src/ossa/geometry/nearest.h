#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ossa/model/mesh.h"

struct RTCSceneTy;

namespace ossa {

struct NearestPoint {
  std::uint32_t triangle = 0;
  Vec3 weights;  ///< Of the triangle's three corners.
  Vec3 position;
  float distance = 0;
};

/// A copy of some triangles, arranged for finding the nearest point from any number of threads.
class NearestSurface {
 public:
  /// Whether a triangle's nearest point counts. It is asked in no fixed order.
  using Filter = std::function<bool(const NearestPoint&)>;

  NearestSurface(std::span<const Vec3> positions, std::span<const Triangle> triangles);
  /// Of loose points: `triangle` is then a point's index.
  explicit NearestSurface(std::span<const Vec3> points);

  /// Of points equally near, the one on the triangle with the lowest index.
  std::optional<NearestPoint> to(Vec3 point, float within = infinity,
                                 const Filter& counts = {}) const;

 private:
  std::vector<std::array<Vec3, 3>> corners_;
  std::shared_ptr<RTCSceneTy> scene_;
};

/// For each point, the one within `tolerance` of its image in a mirror, or `none`.
std::vector<int> mirror_points(std::span<const Vec3> points, Vec3 on_mirror, Vec3 unit_normal,
                               float tolerance);

}  // namespace ossa
