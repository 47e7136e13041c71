#pragma once

#include "ossa/motion/procedural/puppet.h"

namespace ossa {

// What the walk and the run share, so that they can be blended at one phase.

/// A leg's phase runs from one strike of its heel to the next. The left strikes at time zero.
inline float phase_of(Side side, float cycles) {
  return side == Side::left ? cycles : cycles - 0.5f;
}

/// Two cycles as a loop with its contacts. A foot is down from phase 0 to `toe_off`.
Clip key_gait(float cycle_s, float toe_off, float frames_per_s,
              const std::function<Attitude(float)>& at_time);

}  // namespace ossa
