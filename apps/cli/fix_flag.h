#pragma once

#include "cli/command.h"
#include "ossa/pipeline/fixing.h"

namespace ossa::cli {

/// `--fix`, which asks for `fix_gear` of gear/fix/fix.h.
inline void add_fix_flag(Command& command, bool& fix) {
  command.flag("--fix", "Move and reweight gear as little as will keep skin from showing through",
               set(fix, true));
}

/// Adds the report's lines, and the key `fix` to the outcome's JSON.
inline void add_fix(const FixReport& report, Outcome& outcome) {
  for (std::string& line : describe_fix(report)) outcome.lines.push_back(std::move(line));
  outcome.add_json("{\"fix\":" + fix_json(report) + "}");
}

}  // namespace ossa::cli
