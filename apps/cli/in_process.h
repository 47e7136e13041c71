#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.h"

namespace ossa::cli {

struct JobResult {
  std::string json;                   ///< The object that `--json` prints.
  std::vector<std::string> failures;  ///< With any, the program would exit with 1.
};

/// Runs the command that `arguments` name, as the program would, inside someone else's process. It
/// prints nothing but what `--help` asks for, and leaves the process's settings alone, so several
/// threads may call it at once. `threads` holds unless the arguments have `--threads`. Bad usage or
/// input is thrown as an Error.
JobResult run_in_process(std::vector<Command> commands, std::span<const std::string> arguments,
                         int threads = 0);

}  // namespace ossa::cli
