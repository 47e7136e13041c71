#pragma once

#include <vector>

#include "ossa/motion/creature/match.h"
#include "ossa/motion/creature/take.h"
#include "ossa/motion/signal.h"

namespace ossa {

/// How the source's feet meet the floor.
struct Gait {
  /// The speed at which a clip that was made on the spot implies that the body moves.
  Vec3 ground_velocity{0};
  // For each of the match's legs:
  std::vector<std::vector<float>> heights;  ///< Of its sole, frame by frame.
  std::vector<std::vector<Run>> plants;     ///< Frames on which it is low and still.
};

Gait find_gait(const Creature& source, const CreatureMatch& match, const CreatureTake& take);

/// Bends the target's legs, and lowers its body where they would not reach, so that its soles meet
/// the floor when the source's do and roll on it without sliding.
void plant_feet(const Creature& target, const CreatureMatch& match, const Gait& gait,
                CreatureTake& take);

}  // namespace ossa
