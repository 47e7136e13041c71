#pragma once

#include <span>
#include <string>
#include <vector>

#include "ossa/body/morph/fit.h"

namespace ossa::morphing {

/// For each vertex in the order of `skin_points`, what `world` does to a short vector of its mesh.
std::vector<Mat3> mesh_to_world(const Scene& scene, std::span<const Mat4> world);

/// One shape that a morph passes through: how far each vertex moves in the world, in the order of
/// `skin_points`.
struct MorphStop {
  float full_at = 1;
  std::vector<Vec3> moves;
};

/// Stores a morph that is given in the world of the bind pose, `world`. `node_moves` has one entry
/// a node, or none. A morph of the same name is replaced, and must have the rest weight 0.
void store_morph(Scene& scene, std::span<const Mat4> world, Morph morph,
                 std::span<const MorphStop> stops, std::span<const Vec3> node_moves);

/// Stores a fit as a shape morph of the scene that `base` was made from.
void store_shape(Scene& scene, const MorphBase& base, const FittedShape& fit, std::string name);

/// One frame in which the shape, at full weight, stands as its design did.
Clip pose_clip(const Scene& scene, const MorphBase& base, const FittedShape& fit, std::string name);

}  // namespace ossa::morphing
