#pragma once

#include "ossa/gear/item.h"

namespace ossa::tailoring {

/// Adds to the wearer's skeleton the joints that the garment's rig has for the garment alone, such
/// as the chains of a skirt, where the fit has taken them on the body and on each shape. Their
/// weights and springs come along, and the body's weights share what is left.
void add_own_joints(Scene& scene, const Wearer& wearer, GearItem& item);

}  // namespace ossa::tailoring
