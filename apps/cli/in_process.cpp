#include "cli/in_process.h"

#include <nlohmann/json.hpp>

#include "ossa/base/parse.h"
#include "ossa/base/process.h"
#include "ossa/base/text.h"
#include "ossa/base/thread_limit.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

JobResult to_result(const Outcome& outcome) {
  Json json{{"version", 1}, {"ok", outcome.failures.empty()}};
  json.update(Json::parse(outcome.json));
  json["written"] = Json::array();
  json["changes"] = Json::array();
  for (const Path& path : outcome.written) json["written"].push_back(to_string(path));
  for (const Change& change : outcome.changes) {
    Json& item = json["changes"].emplace_back(Json{{"kind", change.kind}, {"text", change.text}});
    for (const auto& [from, to] : change.renamed) {
      item["renamed"].push_back({{"from", from}, {"to", to}});
    }
  }
  json["warnings"] = outcome.warnings;
  json["failures"] = outcome.failures;
  return {to_text(json), outcome.failures};
}

/// `build` changes the working folder, which would move the relative paths of every other thread.
bool needs_own_process(const Command& command) { return command.name == "build"; }

JobResult run_as_child(std::span<const std::string> arguments) {
  const ProcessResult child = run_process(program_beside_this("ossa"), arguments);
  const Json json = Json::parse(child.output, nullptr, false);
  if (!json.is_object()) fail("ossa {}: {}", describe_end(child), trim(child.errors));
  if (json.contains("error")) fail("{}", json["error"].get<std::string>());
  return {to_text(json), json.at("failures").get<std::vector<std::string>>()};
}

}  // namespace

JobResult run_in_process(std::vector<Command> commands, std::span<const std::string> arguments,
                         int threads) {
  std::vector<std::string> words(arguments.begin(), arguments.end());
  std::string program = "ossa";
  std::vector<char*> argv{program.data()};
  for (std::string& word : words) argv.push_back(word.data());

  bool has_json = false;
  std::optional<int> own_threads;
  Command common;
  common.flag("--json", "Has no effect here", set(has_json, true));
  common.option(
      "--threads", "N", "Use at most N threads",
      parsed(own_threads, [](std::string_view text) { return parse_integer(text, 0, 4096); }));
  const Command* command = parse_arguments(commands, common.options, argv.size(), argv.data());
  if (command == nullptr) return to_result({});

  if (needs_own_process(*command)) {
    // Straight after the command's name, where no "--" can come before them.
    if (!has_json) words.insert(words.begin() + 1, "--json");
    if (!own_threads) words.insert(words.begin() + 1, fmt::format("--threads={}", threads));
    return run_as_child(words);
  }
  Outcome outcome;
  with_thread_limit(own_threads.value_or(threads), [&] { command->run(outcome); });
  if (outcome.afterwards) {
    fail("{0} runs until it is stopped, so it needs a process of its own; start `ossa {0}`",
         command->name);
  }
  return to_result(outcome);
}

}  // namespace ossa::cli
