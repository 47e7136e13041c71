#pragma once

#include "ossa/rig/fit/line.h"
#include "ossa/rig/fit/soup.h"

namespace ossa::fitting {

/// The free part of a finger, or of a mitten.
struct Digit {
  Line line;  ///< Along its middle, from the web to the tip.
  float radius = 0;
};

/// The digits of the hand that runs from `wrist` to about `tip`, longest first; none for a stump or
/// a closed fist. They are the peaks of distance along the skin from the wrist that stand out (in
/// the sense of Edelsbrunner et al. 2002), so fingers that touch or overlap are still told apart.
std::vector<Digit> find_digits(const Soup& body, Vec3 wrist, Vec3 tip);

}  // namespace ossa::fitting
