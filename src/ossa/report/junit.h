#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ossa/check/result.h"

namespace ossa {

/// JUnit XML, with one case for each check of the rig, and one for each check of each clip. What is
/// unchecked is skipped. A warning goes to the case's output, or fails it if `strict`.
std::string encode_junit(std::string_view suite, std::span<const CheckResult> results, bool strict);

}  // namespace ossa
