#pragma once

#include "ossa/model/scene.h"

namespace ossa {

/// Readers of formats that state no axes and no unit apply --up, --facing and --units themselves,
/// and record that. For any other format the flags are still to be made good.
inline bool reader_took_flags(const Scene& scene) {
  return std::ranges::any_of(scene.origin.facts,
                             [](const auto& it) { return it.first == "facing"; });
}

}  // namespace ossa
