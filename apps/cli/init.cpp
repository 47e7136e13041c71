#include "cli/command.h"
#include "ossa/pipeline/project/project.h"

namespace ossa::cli {

Command init_command() {
  const auto folder = std::make_shared<Path>();
  Command command{"init", "Start a project: write an ossa.toml that builds as it stands",
                  "ossa init knight"};
  command.argument("DIR", "Folder of the project (default: this one)", into(*folder),
                   Option::Count::optional);
  command.run = [folder](Outcome& outcome) { outcome.written = {projects::init_project(*folder)}; };
  return command;
}

}  // namespace ossa::cli
