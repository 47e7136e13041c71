#pragma once

#include "ossa/gear/props/bearer.h"

namespace ossa::props {

/// How an item is lowered onto its bearer.
struct Approach {
  Quat frame;  ///< Its Z points away from the body, and its Y to the item's top.
  float skin_gap = 0;
  float gear_gap = 0;

  Vec3 out() const { return frame * axis_z; }
};

/// How far outward the item must move to clear the highest thing below it by its gap: negative if
/// it stands too far off, and zero if there is nothing below.
float lift_to_clear(const Bearer& bearer, const Approach& approach, std::span<const Vec3> points,
                    std::span<const Triangle> triangles);

/// The small turn with which the item's middle comes nearest to the body, as a board does when it
/// is pressed onto a back.
Mat4 lean_to_rest(const Bearer& bearer, const Approach& approach, std::span<const Vec3> points,
                  std::span<const Triangle> triangles);

}  // namespace ossa::props
