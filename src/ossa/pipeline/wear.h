#pragma once

#include <span>
#include <string>

#include "ossa/formats/format.h"

namespace ossa {

/// Puts on the item files that `ossa dress --split items` wrote, as they are, and adds them to the
/// scene's origin. Call it before choosing a shape.
void wear_files(Scene& scene, std::span<const std::string> files, const ReadOptions& read,
                Warnings& warnings);

}  // namespace ossa
