#pragma once

#include "cli/command.h"
#include "ossa/pipeline/conform_rig.h"
#include "ossa/pipeline/game_ready.h"

namespace ossa::cli {

/// `--height` and `--skeleton`.
void add_conform_flags(Command& command, ConformOptions& options);
/// `--sockets`, `--lod` and `--max-triangles`.
void add_game_ready_flags(Command& command, GameReadyOptions& options);

// Each adds lines to the outcome, and members to its JSON object.
void describe(const ConformReport& report, Outcome& outcome);
void describe(const GameReadyReport& report, Outcome& outcome);

}  // namespace ossa::cli
