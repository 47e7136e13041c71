#pragma once

#include "cli/command.h"
#include "ossa/pipeline/rigging.h"

namespace ossa::cli {

/// Every flag of RigOptions, `--height` and `--skeleton` included, but for its MendOptions.
void add_rig_flags(Command& command, RigOptions& options);

/// Adds lines and failures to the outcome, and `rig` to its JSON object.
void describe(const RigReport& report, Outcome& outcome);

}  // namespace ossa::cli
