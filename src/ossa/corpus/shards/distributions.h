#pragma once

#include "ossa/corpus/plan.h"
#include "ossa/render/layout.h"

namespace ossa::corpus {

/// Histograms of a whole plan: its people, poses, cameras and scenes.
Sheet distribution_sheet(const Plan& plan);

}  // namespace ossa::corpus
