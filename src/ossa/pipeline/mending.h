#pragma once

#include <string>
#include <vector>

#include "ossa/report/page.h"
#include "ossa/rig/mend/mend.h"

namespace ossa {

struct MendOutcome {
  MendReport report;
  /// What was done, step by step, and what a user must know of it.
  std::vector<std::string> notes;
  /// `pinch` and `edges` over every frame of every clip, and the twist error.
  std::vector<html::Comparison> comparisons;
};

/// Mends a character, and measures it before and after. What is no humanoid has only its weights
/// mended. A scene without a skin is an Error.
MendOutcome mend_character(Scene& scene, const MendOptions& options, Warnings& warnings);

html::Section mend_section(const MendOutcome& outcome);

/// "joints", "ramp" or "off".
TwistMethod parse_twist_method(std::string_view text);

}  // namespace ossa
