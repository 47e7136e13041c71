#pragma once

#include <optional>
#include <vector>

#include "ossa/geometry/nearest.h"
#include "ossa/geometry/weld.h"

namespace ossa::morphing {

/// For each vertex of `mesh`, the point of `source` that it stands for, where the two lie on each
/// other; empty if there is none within `reach_m`.
///
/// The nearest point will not do at the lips and eyelids, whose two sides touch. But a blur along
/// the surface draws each side back to its own half of the face, so points must be near both before
/// and after one. Eyes, teeth and tongues go with each other rather than with the skin.
std::vector<std::optional<NearestPoint>> attach_vertices(const WeldedMesh& mesh,
                                                         const WeldedMesh& source, float reach_m);

}  // namespace ossa::morphing
