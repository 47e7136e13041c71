#pragma once

#include "cli/command.h"

namespace ossa::cli {

/// `--wear FILE`, whose files go to `wear_files` of pipeline/wear.h.
inline void add_wear_flag(Command& command, std::vector<std::string>& files) {
  command.option("--wear", "FILE", "Put on an item from `dress --split items`; may be repeated",
                 into(files), Option::Count::any);
}

}  // namespace ossa::cli
