#pragma once

#include "ossa/body/anny/model.h"

namespace ossa {

/// The mannequin under ANNY's bone names, so that whole people can be made without that asset. Only
/// `height` and `weight` change it.
anny::Model mannequin_anny();

}  // namespace ossa
