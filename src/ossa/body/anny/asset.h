#pragma once

#include "ossa/assets/asset.h"

namespace ossa::anny {

/// Its parts are those of `pack_model`.
const Asset& asset();

}  // namespace ossa::anny
