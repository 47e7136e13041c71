#pragma once

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// Makes `rule` the scene's. For Skinning::blend, each skinned surface that has no dual shares is
/// given some: 1 on the limbs, 0 on the trunk and round the hips, and a smooth passage between.
/// What is no humanoid has its trunk told from its limbs by where the skeleton forks.
void use_skinning(Scene& scene, Skinning rule);

/// The same for a body that is already known.
void use_skinning(Scene& scene, Skinning rule, const Humanoid& body);

}  // namespace ossa
