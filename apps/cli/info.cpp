#include "ossa/pipeline/info.h"

#include "cli/flags.h"
#include "cli/shape_flags.h"

namespace ossa::cli {

Command info_command() {
  struct Job {
    std::string input;
    InfoOptions options;
  };
  const auto job = std::make_shared<Job>();
  Command command{"info", "Say what a file holds and what is odd about it",
                  "ossa info hero.glb --write-map hero.toml"};
  command.argument("FILE", "File to read", into(job->input));
  command.option("--map", "FILE", "Take the humanoid's roles from this TOML map",
                 into(job->options.map));
  command.option("--write-map", "FILE", "Save the humanoid's roles as an editable TOML map",
                 into(job->options.write_map));
  command.flag("--nodes", "List every node, with the number by which a map can name it",
               set(job->options.list_nodes, true));
  add_shape_flags(command, job->options.shape);
  add_read_flags(command, job->options.read);
  command.run = [job](Outcome& outcome) {
    Info info = describe(job->input, job->options, outcome.warnings);
    outcome.lines = std::move(info.lines);
    outcome.json = std::move(info.json);
    outcome.written = std::move(info.written);
  };
  return command;
}

}  // namespace ossa::cli
