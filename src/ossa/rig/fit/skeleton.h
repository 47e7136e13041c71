#pragma once

#include "ossa/model/scene.h"
#include "ossa/rig/fit/fit.h"
#include "ossa/rig/weights/bind.h"

namespace ossa {

/// Leaves the meshes as they were modelled, with their morphs, and removes every joint and skin and
/// whatever clips did to nodes.
void remove_rig(Scene& scene);

/// Adds the fitted joints, `scale` times as large, to a scene that stands as the fit says. They are
/// unturned, named by their roles, and become its `declared_roles`. Returns where the last bones
/// end.
std::vector<BoneEnd> add_fitted_joints(Scene& scene, const BodyFit& fit, float scale);

}  // namespace ossa
