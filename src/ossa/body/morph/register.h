#pragma once

#include <span>
#include <vector>

#include "ossa/body/morph/matching.h"

namespace ossa {

/// Radii over which the movement is smooth, at the first level and at the last. Detail of the
/// target that is narrower than `fine_m`, such as a fold of cloth, is left out.
struct RegisterOptions {
  float coarse_m = 0.06f;
  float fine_m = 0.015f;
};

/// Where each vertex of `moving` belongs on `target`. Both are in metres and of about human size,
/// in one pose and place to within twice `coarse_m`; their topologies are free. What cannot be seen
/// of `moving` follows the rest, and no triangle is left folded.
std::vector<Vec3> register_surface(const WeldedMesh& moving, const WeldedMesh& target,
                                   const RegisterOptions& options = {});

namespace morphing {

/// The same for prepared meshes, from any `start`, and without mending folds. A vertex whose
/// `trust` is 0 only follows its neighbours.
std::vector<Vec3> register_from(const MovingMesh& moving, std::span<const Vec3> start,
                                std::span<const float> trust, const OuterSkin& target,
                                const RegisterOptions& options);

}  // namespace morphing
}  // namespace ossa
