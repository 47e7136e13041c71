#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/check/baseline.h"

namespace ossa {

/// A JSON object: `verdict`, and `checks`, which lists the results with their worst places and each
/// clip's measures. `pass` is false for what is unchecked, and for a warning if `strict`.
std::string checks_json(std::span<const CheckResult> results, bool strict);

/// The clips' measures out of a report that has such `checks`.
std::vector<BaselineValue> parse_baseline(std::string_view json);

}  // namespace ossa
