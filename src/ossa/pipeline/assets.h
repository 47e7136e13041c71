#pragma once

#include <span>

#include "ossa/assets/cache.h"

namespace ossa {

/// Everything that `ossa assets` can fetch.
std::span<const Asset* const> all_assets();
/// An unknown name is an Error that lists the known.
const Asset& asset_named(std::string_view name);

/// Something outside the program that a command needs.
struct ToolStatus {
  std::string name;
  std::string needed_for;
  bool present = false;
  std::string detail;  ///< Its version or place; or, if it is absent, how to get it.
};

/// Looks for ffmpeg, the USD helper, pip, npm and OpenVINO, and runs the pose models' test vectors.
std::vector<ToolStatus> find_tools();

}  // namespace ossa
