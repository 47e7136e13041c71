#pragma once

#include "ossa/rig/fit/soup.h"

namespace ossa::fitting {

/// The plane `dot(normal, p) = offset`, and how nearly the surface is its own image in it.
struct MirrorPlane {
  Vec3 normal;
  float offset = 0;
  float match = 0;  ///< From 0 to 1.

  Vec3 image(Vec3 p) const { return p - 2 * (dot(normal, p) - offset) * normal; }
};

/// The planes that might part left from right, best first: square to a coordinate axis, unless an
/// oblique one is clearly better.
std::vector<MirrorPlane> find_mirrors(const Soup& soup);

/// The soup without the shells that have no image: a sword, a shield, a bag. Empty if there are
/// none, or if so much has no image that it is the pose that is uneven.
std::optional<Soup> without_props(const Soup& soup, const MirrorPlane& mirror);

/// The plane moved, without turning, to where it suits this soup.
MirrorPlane refitted(const Soup& soup, const MirrorPlane& mirror);

/// The direction within the plane along which the surface spreads furthest.
Vec3 longest_direction(const Soup& soup, const MirrorPlane& mirror);

}  // namespace ossa::fitting
