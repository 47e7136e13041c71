#pragma once

#include "ossa/perform/cue.h"
#include "ossa/perform/live/sole.h"

namespace ossa::perform {

/// Where a flat foot stands, in the world.
struct Footprint {
  Vec3 place{0};
  float heading_rad = 0;  ///< The body's when it stands so; a clip adds its own toe-out.
  Vec3 up = axis_y;       ///< Of the ground. Not always of unit length.
};

inline Footprint mix(const Footprint& a, const Footprint& b, float share) {
  return {glm::mix(a.place, b.place, share), glm::mix(a.heading_rad, b.heading_rad, share),
          glm::mix(a.up, b.up, share)};
}

/// Sets a footprint's height and slope. Across the edge of a step it lies level on the higher side.
void lay_on_ground(const GroundHeight& ground, const Sole& sole, float mm, Footprint& print);

}  // namespace ossa::perform
