#pragma once

#include "ossa/corpus/figure.h"

namespace ossa::corpus {

/// An occluder where it stands: only positions, normals and triangles, which are of no part.
Figure solid_figure(const OccluderRow& occluder);

}  // namespace ossa::corpus
