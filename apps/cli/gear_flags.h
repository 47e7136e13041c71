#pragma once

#include "cli/command.h"
#include "ossa/pipeline/dressing_job.h"

namespace ossa::cli {

Command::Take into(std::vector<GearRequest>& requests, GearRequest::Kind kind);

/// --shell, --attach, --hold, --fix and --remove-hidden.
void add_gear_flags(Command& command, DressJob& job);

/// Adds lines to the outcome, and `items` to its JSON object.
void describe(const DressReport& report, Outcome& outcome);

}  // namespace ossa::cli
