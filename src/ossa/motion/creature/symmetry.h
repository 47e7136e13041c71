#pragma once

#include "ossa/motion/creature/creature.h"

namespace ossa {

/// Fills in the heading, twins and sides of a creature whose body and size are known. It is taken
/// to be mirrored across X or Z. Ahead is where joints named for a head are and those named for a
/// tail are not, or else +Z, as glTF has it.
void find_symmetry(Creature& creature);

}  // namespace ossa
