#pragma once

#include "ossa/gear/props/bearer.h"

namespace ossa::props {

/// The way that a strap takes as seen from the front, from outside the body to outside it again. X
/// is 1 at the left shoulder joint; Y is 0 at the hip joints and 1 at the shoulders.
using Course = std::vector<Vec2>;

/// The underside of a strap at one place along it.
struct Station {
  std::array<Vec3, 2> edges;
  Vec3 normal;
};

struct StrapGaps {
  float width = 0;
  float over_skin = 0;
  float over_gear = 0;
};

/// A closed, taut loop round the bearer, which follows the course both in front and behind. It has
/// as many stations on every shape, or none where the course misses the body.
std::vector<Station> route_strap(const Bearer& bearer, const Humanoid& body, const Course& course,
                                 const StrapGaps& gaps);

}  // namespace ossa::props
