#pragma once

#include "ossa/base/error.h"
#include "ossa/body/anny/identity.h"

namespace ossa::anny {

/// ANNY's targets add up linearly, and on the very shortest bodies that leaves a few joints some
/// millimetres outside the skin. Moves those just inside, with a warning, and no others.
void pull_joints_inside(const Model& model, Identity& identity, Warnings& warnings);

}  // namespace ossa::anny
