#pragma once

#include "ossa/gear/item.h"
#include "ossa/gear/props/bearer.h"
#include "ossa/gear/props/design.h"

namespace ossa::props {

// What worn and held items have in common.

/// Adds the usual sockets if the one that is named is missing. An unknown name is an Error.
NodeIndex require_socket(Scene& scene, const Humanoid& body, const std::string& name);

/// The item's longest side, as a share of the wearer's height, before it is scaled.
float modelled_size(const GearItem& item, const Wearer& wearer);

/// The design's turn. Without one, a blade is turned about its length to be thinnest along `flat`,
/// which is X or Z.
Quat turn_for(const PropDesign& design, const GearItem& item, Vec3 flat);

/// Hangs the item from the socket, where `place` puts it in the base's upright space.
void mount(GearItem& item, const Scene& scene, const Wearer& wearer, const Bearer& base,
           NodeIndex socket, const Mat4& place);

}  // namespace ossa::props
