#pragma once

#include "cli/command.h"
#include "ossa/pipeline/shaping.h"

namespace ossa::cli {

/// --shape, --template and --templates.
void add_shape_flags(Command& command, ShapeOptions& options);
/// For the commands that write a character.
void add_bake_shape_flag(Command& command, ShapeOptions& options);

}  // namespace ossa::cli
