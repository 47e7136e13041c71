#pragma once

#include <vector>

#include "ossa/gear/item.h"

namespace ossa {

/// Fills `covers` and `hides` of the item's Wear, from where it now lies. Skin is covered if the
/// item's inside closes off a cone about its normal, which leaves a margin at loose hems. A patch
/// is hidden if all of it is covered, and the item cannot be seen through.
void record_cover(const Scene& scene, const Wearer& wearer, GearItem& item);

/// For each vertex of the wearer's skin, whether the item claims to cover it.
std::vector<bool> covered_skin(const Wearer& wearer, const Wear& wear);

/// Deletes the faces of the body whose vertices all lie in patches that its gear hides, and returns
/// how many. Any Wearer of the scene is then out of date.
int remove_hidden_skin(Scene& scene);

}  // namespace ossa
