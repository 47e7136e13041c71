#pragma once

#include <optional>

#include "cli/command.h"
#include "ossa/model/skinning.h"

namespace ossa::cli {

/// `--skinning`, whose value is for `choose_skinning`.
void add_skinning_flag(Command& command, std::optional<Skinning>& rule);

}  // namespace ossa::cli
