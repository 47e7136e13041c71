#pragma once

#include "ossa/corpus/import/estimates.h"
#include "ossa/corpus/planning/splits.h"

namespace ossa::corpus {

/// Leaves out each photograph that shows nobody, or a child, since Ossa makes no child's body.
/// ANNY's ages from about 18 years to its young adult become the latter.
void keep_adults(std::vector<Photograph>& photographs, Warnings& warnings);

/// Makes a scene of each photograph, in a plan that has its garments and its sources: `model`, and
/// the photographs, whose sizes and ids are set. The camera is at the origin and looks along -Z,
/// with +Y at the top of its image.
void add_estimates(Plan& plan, const Template& body, Id model,
                   std::span<const Photograph> photographs, const SplitShares& shares);

}  // namespace ossa::corpus
