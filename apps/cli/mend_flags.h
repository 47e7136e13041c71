#pragma once

#include "cli/command.h"
#include "ossa/pipeline/mending.h"

namespace ossa::cli {

/// --twist, --no-helpers, --correctives and --smooth, any of which asks for mending.
void add_mend_flags(Command& command, std::optional<MendOptions>& options);

/// Adds lines to the outcome, and `mend` to its JSON object.
void describe(const MendOutcome& mended, Outcome& outcome);

}  // namespace ossa::cli
