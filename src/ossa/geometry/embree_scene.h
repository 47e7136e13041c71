#pragma once

#include <memory>
#include <span>

#include "ossa/model/mesh.h"

struct RTCSceneTy;

namespace ossa {

/// Embree's tree over a copy of the triangles; null if there are none.
std::shared_ptr<RTCSceneTy> embree_scene(std::span<const Vec3> positions,
                                         std::span<const Triangle> triangles);

}  // namespace ossa
