#pragma once

#include <span>

#include "ossa/gear/wearer.h"

namespace ossa {

/// Curls the fingers of one hand until they touch an item, whose points are in the space of that
/// hand's socket. It poses them at rest and in every clip, and leaves the bind pose alone. Returns
/// how many fingers the hand has.
int close_hand(Scene& scene, const Wearer& wearer, Side side, NodeIndex socket,
               std::span<const Vec3> points, std::span<const Triangle> triangles);

/// Makes every clip keep the fingers of a hand that holds something as they are at rest. Call it
/// after adding clips to a dressed body.
void keep_hands_closed(Scene& scene, const Humanoid& body);

}  // namespace ossa
