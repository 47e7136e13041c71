#pragma once

#include <span>
#include <string>

#include "ossa/check/result.h"

namespace ossa {

/// The worst that one measure came to in one clip, on a rig that is trusted.
struct BaselineValue {
  std::string check;
  std::string clip;
  std::string kind;
  float value = 0;
};

/// Judges motion by the trusted rig: what it shows too is no fault, and what is clearly worse than
/// it shows is at least a warning. Clips are matched by name; says whether any was.
bool apply_baseline(std::span<CheckResult> results, std::span<const BaselineValue> baseline);

}  // namespace ossa
