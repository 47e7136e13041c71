#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "ossa/base/split.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array count_names{"flag", "optional", "required", "any", "at_least_one"};

bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

/// "VIDEO..." or "[--fps N]".
std::string synopsis(const Option& option) {
  using enum Option::Count;
  std::string text(split_list(option.names).front());
  if (!option.placeholder.empty()) text += ' ' + option.placeholder;
  if (option.count == any || option.count == at_least_one) text += "...";
  return option.count == required || option.count == at_least_one ? text : '[' + text + ']';
}

std::string table_cell(std::string_view text) {
  std::string cell;
  for (const char c : text) cell += c == '|' ? "\\|" : std::string(1, c);
  return cell;
}

void add_page(const Command& command, std::vector<std::string>& lines) {
  std::string usage = "    ossa " + command.name;
  for (const Option& option : command.options) {
    if (is_positional(option) || option.count == Option::Count::required) {
      usage += ' ' + synopsis(option);
    }
  }
  lines.insert(lines.end(), {"", "## " + command.name, "", command.summary + '.', "", usage,
                             "    " + command.example});
  if (command.options.empty()) return;
  lines.insert(lines.end(), {"", "| | |", "|---|---|"});
  for (const Option& option : command.options) {
    const std::string value = option.placeholder.empty() ? "" : ' ' + option.placeholder;
    lines.push_back(
        fmt::format("| `{}` | {} |", table_cell(option.names + value), table_cell(option.help)));
  }
}

Json to_json(const Command& command) {
  Json options = Json::array();
  for (const Option& option : command.options) {
    options.push_back({{"names", split_list(option.names)},
                       {"value", option.placeholder},
                       {"count", count_names[static_cast<int>(option.count)]},
                       {"help", option.help}});
  }
  return {{"name", command.name},
          {"summary", command.summary},
          {"example", command.example},
          {"options", options}};
}

}  // namespace

Command reference_command() {
  Command command{"reference", "Print every command and flag, as Markdown or with --json",
                  "ossa reference"};
  command.run = [](Outcome& outcome) {
    outcome.lines = {
        "# Commands", "",
        "This page is what `ossa reference` prints. Every command also takes `--help`, `--json` "
        "and",
        "`--threads N`; [the architecture](architecture.md#commands) gives the exit codes."};
    Json json;
    for (const Command& each : all_commands()) {
      if (!each.run) continue;
      add_page(each, outcome.lines);
      json["commands"].push_back(to_json(each));
    }
    outcome.json = json.dump();
  };
  return command;
}

}  // namespace ossa::cli
