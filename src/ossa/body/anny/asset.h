#pragma once

#include "ossa/assets/cache.h"
#include "ossa/body/anny/model.h"

namespace ossa::anny {

const Asset& asset();
Model model_of(const LoadedAsset& loaded);

}  // namespace ossa::anny
