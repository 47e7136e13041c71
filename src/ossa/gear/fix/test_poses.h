#pragma once

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// A clip for this body that asks of clothes what games do: it strides, kneels up, sits, crouches,
/// reaches, bends and twists, to each side.
Clip test_poses(const Scene& scene, const Humanoid& body);

}  // namespace ossa
