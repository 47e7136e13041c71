#pragma once

#include <span>
#include <vector>

#include "ossa/check/limb_rings.h"
#include "ossa/geometry/topology.h"
#include "ossa/geometry/weld.h"

namespace ossa::mending {

/// In a deep bend the two sides of a cross-section follow different bones, and it loses girth under
/// any rule of skinning. This gives that back.
class GirthKeeper {
 public:
  /// `at_ease` are the vertices, as a Skinner gives them, in the pose whose girth is kept.
  GirthKeeper(const Scene& scene, const Humanoid& body, std::span<const Vec3> at_ease);

  /// Pushes the skin of each thinned ring away from its centre, smoothly.
  void restore(std::span<Vec3> points) const;

 private:
  std::vector<LimbRing> rings_;
  WeldedMesh mesh_;
  Neighbours neighbours_;
};

}  // namespace ossa::mending
