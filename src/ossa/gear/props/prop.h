#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/gear/item.h"
#include "ossa/gear/props/design.h"
#include "ossa/gear/props/swing.h"

namespace ossa {

struct PropReport {
  NodeIndex node = none;
  NodeIndex straps = none;
  PropKind kind = PropKind::other;
  std::string socket;
  float size = 0;  ///< Its longest side, as a share of the wearer's height.

  /// Of a worn item: the share of its underside that rests on the base shape, as `check` takes it.
  std::optional<float> resting_share;
  bool floating = false;

  int fingers = 0;  ///< That closed round a held item.
  std::vector<PropStrike> strikes;
};

// Both add the sockets that the body lacks, and hang the item from the one that is named.

/// Sizes and turns the item, and settles it against the body and all that it wears, on every shape.
/// Adds the straps that the design asks for, or that the item's kind implies.
PropReport attach_prop(Scene& scene, const Wearer& wearer, GearItem item, const PropDesign& design,
                       const std::string& socket, Warnings& warnings);

/// Puts the item's grip in the fist, and closes the fingers round it.
PropReport hold_prop(Scene& scene, const Wearer& wearer, GearItem item, const PropDesign& design,
                     const std::string& socket, Warnings& warnings);

}  // namespace ossa
