#pragma once

#include <vector>

#include "ossa/motion/creature/creature.h"
#include "ossa/motion/retarget.h"

namespace ossa {

/// A node on one frame.
struct JointState {
  Vec3 position;  ///< In the world.
  Quat turn;      ///< Away from the neutral pose, in the world.
};

using CreatureFrame = std::vector<JointState>;

/// A clip as every node's state on every frame.
struct CreatureTake {
  std::vector<CreatureFrame> frames;
  float frame_s = 0;
  bool is_cycle = false;       ///< The last frame is the first, travel aside.
  bool has_added_end = false;  ///< That last frame was not in the clip.
};

/// Plays the clip, trimmed, mirrored and looped as the options say.
CreatureTake record_creature(const Creature& creature, const Clip& clip,
                             const RetargetOptions& options);

/// Makes the last frame the first, travel aside, by spreading the difference over the whole take.
void close_cycle(const Creature& creature, CreatureTake& take);
/// Puts a copy of a cycle before it and another after it.
void repeat_cycle(const Creature& creature, CreatureTake& take);

/// Keys every joint's rotation, and the translation of those that leave their rest.
std::vector<NodeChannel> bake_creature(const Creature& creature, const CreatureTake& take);

}  // namespace ossa
