#pragma once

#include <span>

#include "ossa/geometry/weld.h"
#include "ossa/motion/creature/creature.h"

namespace ossa {

/// Moves the limbs and fingers of a humanoid model's skeleton to where `fit_body` finds them, since
/// fingers are finer than a warp can follow. Does nothing for any other model, or if that fit has
/// its doubts. `places` has a point in the mesh for each node of the model.
void refine_human_limbs(const WeldedMesh& mesh, const Creature& model, std::span<Vec3> places);

}  // namespace ossa
