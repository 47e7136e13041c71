#pragma once

#include <utility>
#include <vector>

#include "ossa/motion/creature/creature.h"

namespace ossa {

struct CreatureMatch {
  bool by_names = false;
  /// For each node of the target, the source's joint that it turns with, or `none`.
  std::vector<NodeIndex> leaders;
  std::vector<Quat> alignment;  ///< Of the target's limbs to the source's; see `limb_alignment`.
  std::vector<std::pair<const BoneChain*, const BoneChain*>> legs;  ///< Source's and target's.
  Quat heading;     ///< From where the source faces to where the target does.
  float scale = 1;  ///< The target's legs over the source's, or its size if there are no legs.
};

/// Pairs joints by name where most names agree, and otherwise chain by chain, by how far along its
/// chain each joint is. Creatures with different numbers of legs or wings are an Error.
CreatureMatch match_creatures(const Creature& source, const Creature& target);

/// The same where each joint's leader is known, as a copied joint's is; empty if not.
CreatureMatch match_creatures(const Creature& source, const Creature& target,
                              std::vector<NodeIndex> leaders);

}  // namespace ossa
