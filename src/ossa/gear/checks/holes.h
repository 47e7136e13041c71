#pragma once

#include "ossa/gear/checks/finding.h"

namespace ossa::clipping {

/// How much of the skin that an item claims is bare. A bare patch that opens onto skin which was
/// never claimed is no hole but a hem that has slid, unless it is bare with no morph or clip too.
/// `overlap` is the skin's.
Finding find_holes(Moment& moment, const Overlap& overlap, std::span<const Sighting> sightings);

/// Where claimed skin has been deleted, how much of the place where it was lies open to the
/// outside. The record holds for the wearer as it stands with no morph.
Finding find_holes_over_nothing(Moment& standing, int item);

}  // namespace ossa::clipping
