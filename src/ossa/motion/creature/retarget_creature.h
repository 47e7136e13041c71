#pragma once

#include "ossa/motion/creature/match.h"
#include "ossa/motion/retarget.h"

namespace ossa {

/// The source's clip as the target would perform it, starting at time zero. Each joint turns away
/// from its neutral pose as its leader does, travel is scaled by the legs, and feet are planted.
/// Safe to call from several threads.
Clip retarget_creature(const Creature& source, const Clip& clip, const Creature& target,
                       const CreatureMatch& match, const RetargetOptions& options,
                       RetargetReport& out_report);

}  // namespace ossa
