#include "ossa/motion/procedural/stride.h"

namespace ossa {

Clip key_gait(float cycle_s, float toe_off, float frames_per_s,
              const std::function<Attitude(float)>& at_time) {
  constexpr int cycle_count = 2;
  const float duration_s = cycle_count * cycle_s;
  Clip clip = key_puppet(duration_s, frames_per_s, at_time);
  clip.loop = true;
  clip.root_space = RootSpace::travel;
  for (const Side side : both_sides) {
    for (int cycle = 0; cycle <= cycle_count; ++cycle) {
      const float strike_s = (cycle + phase_of(side, 0)) * cycle_s;
      const Contact contact{on(side, Role::left_foot), std::max(strike_s, 0.0f),
                            std::min(strike_s + toe_off * cycle_s, duration_s)};
      if (contact.start_s < contact.end_s) clip.contacts.push_back(contact);
    }
  }
  return clip;
}

}  // namespace ossa
