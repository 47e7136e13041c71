#pragma once

#include "ossa/check/subject.h"

namespace ossa::checks {

struct Mirror {
  Vec3 point;
  Vec3 normal;

  Vec3 image_of(Vec3 p) const { return p - 2 * dot(p - point, normal) * normal; }
};

/// The plane between the left and right of the model as it was bound: through the middle of its
/// hips, or else of its mesh.
Mirror find_mirror(const Subject& subject);

/// The same without roles, for when they are in doubt.
Mirror mesh_mirror(const Subject& subject);

}  // namespace ossa::checks
