#pragma once

#include "ossa/pipeline/rigging.h"
#include "ossa/rig/fit/hints.h"

namespace ossa {

/// The power of ten that makes a bare mesh's height a likely number of metres; 1 if it is one.
float guess_metres_per_unit(float height);

/// The whole of RigMethod::fitted: stands the mesh up, scales it, fits and names its joints, skins
/// and mends it, and adds its sockets.
void rig_by_fitting(Scene& scene, const RigOptions& options, const RigHints& hints,
                    const ReadOptions& read, RigReport& report, Warnings& warnings);

}  // namespace ossa
