#pragma once

#include "cli/command.h"
#include "ossa/pipeline/conform_rig.h"
#include "ossa/pipeline/game_ready.h"
#include "ossa/pipeline/rig_like.h"

namespace ossa::cli {

/// `--height` and `--skeleton`.
void add_conform_flags(Command& command, ConformOptions& options);
/// `--sockets`, `--lod` and `--max-triangles`.
void add_game_ready_flags(Command& command, GameReadyOptions& options);

/// `--like`.
void add_like_flag(Command& command, std::string& model);

// Each adds lines to the outcome, and members to its JSON object.
void describe(const ConformReport& report, Outcome& outcome);
void describe(const GameReadyReport& report, Outcome& outcome);
void describe(const LikeReport& report, Outcome& outcome);

}  // namespace ossa::cli
