#pragma once

#include "cli/command.h"
#include "ossa/pipeline/checks.h"

namespace ossa::cli {

/// --strict, --limits, --baseline, --report, --junit and --trace.
void add_check_flags(Command& command, CheckSettings& settings);

/// A line for each check, and a few more for its worst places.
void list_results(std::span<const CheckResult> results, std::vector<std::string>& lines);

/// For a job that ends with checks: one line of verdict, a warning or a failure for each check that
/// has one, and `verdict` and `checks` in the JSON. Call it after setting `outcome.json`.
void add_checks(const CheckReport& report, Outcome& outcome);

}  // namespace ossa::cli
