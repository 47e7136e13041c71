#include <cstdio>
#include <new>

#include "cli/command.h"
#include "ossa/base/parallel.h"
#include "ossa/base/parse.h"
#include "ossa/base/progress.h"

namespace ossa::cli {
namespace {

void run(int argc, char** argv, Outcome& outcome, bool& as_json) {
  std::vector<Command> commands = all_commands();
  Command common;
  common.flag("--json", "Print one JSON object instead of text", set(as_json, true));
  common.option("--threads", "N", "Use at most N threads (default: one a core)",
                [](const std::string& text) { set_thread_count(parse_integer(text, 0, 4096)); });
  const Command* command = parse_arguments(commands, common.options, argc, argv);
  if (command == nullptr) {
    as_json = false;
    return;
  }
  enable_progress_bars();
  command->run(outcome);
}

}  // namespace
}  // namespace ossa::cli

int main(int argc, char** argv) {
  using namespace ossa::cli;
  // Known before parsing, so that a usage error is JSON too.
  bool as_json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
  try {
    Outcome outcome;
    run(argc, argv, outcome, as_json);
    const int code = report(outcome, as_json);
    if (outcome.afterwards) {
      std::fflush(stdout);
      as_json = false;  // The one object has been printed.
      outcome.afterwards();
    }
    return code;
  } catch (const std::bad_alloc&) {
    return report_error("out of memory", as_json);
  } catch (const std::exception& error) {
    return report_error(error.what(), as_json);
  }
}
