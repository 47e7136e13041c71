#pragma once

#include "ossa/gear/garment/garment.h"
#include "ossa/gear/shell/design.h"
#include "ossa/gear/shell/look.h"

namespace ossa {

/// Grows a garment from the skin's own faces, with their UVs and weights, on the wearer and each of
/// its shapes. It bridges hollows and hides small bumps, as cloth does. `look` may be null. A
/// design that covers no skin is an Error.
FittedGarment grow_shell(const Scene& scene, const Wearer& wearer, const ShellDesign& design,
                         const ShellLook* look = nullptr);

}  // namespace ossa
