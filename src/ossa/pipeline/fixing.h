#pragma once

#include <string>
#include <vector>

#include "ossa/gear/fix/fix.h"
#include "ossa/report/page.h"

namespace ossa {

// What `fix_gear` did, for each kind of reader.

/// A line or two for each item.
std::vector<std::string> describe_fix(const FixReport& report);
/// One object: `test_poses` and `items`.
std::string fix_json(const FixReport& report);
/// For `ResultContext::notes`.
html::Section fix_section(const FixReport& report);

}  // namespace ossa
