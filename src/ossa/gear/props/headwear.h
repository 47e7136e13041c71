#pragma once

#include "ossa/gear/props/bearer.h"
#include "ossa/gear/props/design.h"

namespace ossa::props {

// A hat is not laid on the body like other items, but goes round it. `item` is upright, and `size`
// is that of the Wearer.

/// A hat or a helmet if the item is hollow from below, by its proportions; otherwise `other`.
PropKind headwear_kind(const Bed& item);

/// Where the item sits on the base with every bearer's head inside it, at the given scale or the
/// smallest that does. Empty if the heads do not go in.
std::optional<Transform> fit_headwear(std::span<const Bearer> bearers, NodeIndex socket,
                                      const Bed& item, PropKind kind, std::optional<float> scale,
                                      float size);

}  // namespace ossa::props
