#pragma once

#include <functional>

#include "ossa/formats/format.h"

namespace ossa {

/// As `read_scene`, but `repair` may first put right what `validate` would refuse. For a job that
/// reports such faults rather than stopping at them.
Scene salvage_scene(const Path& path, const ReadOptions& options, Warnings& warnings,
                    const std::function<void(Scene&)>& repair);

}  // namespace ossa
