#pragma once

#include "ossa/body/morph/base.h"

namespace ossa::morphing {

/// Removes the triangles of every shell that is not part of the upright body with those joints:
/// floors and backdrops, and whatever does not touch the body. Returns how many shells went.
int drop_strays(WeldedMesh& mesh, const RolePoints& joints);

}  // namespace ossa::morphing
