#include "ossa/server/view.h"

#include "cli/flags.h"
#include "ossa/base/parse.h"

namespace ossa::cli {

Command view_command() {
  const auto job = std::make_shared<server::ViewJob>();
  Command command{"view", "Turn characters round, check and correct them in a browser",
                  "ossa view hero.glb villain.fbx"};
  command.argument("FILE", "Characters, meshes or motions; or a drop folder, for its ledger",
                   into(job->inputs), Option::Count::any);
  command.option(
      "--port", "N", "Listen on this port of 127.0.0.1 (default: any that is free)",
      parsed(job->port, [](std::string_view it) { return parse_integer(it, 0, 65535); }));
  command.flag("--no-open,--no-browser", "Only print the address", set(job->open_browser, false));
  command.option(
      "--max-upload", "MIB", "Refuse dropped files larger than this (default: 256)",
      parsed(job->max_upload_mib, [](std::string_view it) { return parse_integer(it, 1, 4096); }));
  command.option("--map", "FILE", "Start from this TOML map of the first character's roles",
                 into(job->map));
  command.option("--hints", "FILE", "Start from these hints for the first character's rig",
                 into(job->hints));
  add_read_flags(command, job->read);
  command.run = [job](Outcome& outcome) {
    const server::View view = server::prepare_view(*job, outcome.warnings);
    outcome.lines = {view.url, "The workbench is at that address until you press Ctrl+C."};
    outcome.json =
        fmt::format(R"({{"url":"{}","token":"{}","port":{}}})", view.url, view.token, view.port);
    outcome.afterwards = view.serve;
  };
  return command;
}

}  // namespace ossa::cli
