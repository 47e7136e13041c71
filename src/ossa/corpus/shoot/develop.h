#pragma once

#include "ossa/corpus/shoot/backdrop.h"
#include "ossa/corpus/shoot/exposure.h"

namespace ossa::corpus {

/// The sRGB picture of an exposure, lit as the rung asks, with smooth edges.
Bitmap develop(const Set& set, const Exposure& exposure, const Backdrop& backdrop,
               const ShotOptions& options);

}  // namespace ossa::corpus
