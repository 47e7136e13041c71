#include <map>
#include <ranges>

#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "ossa/base/split.h"

namespace ossa::cli {
namespace {

using Lines = std::vector<std::string>;

/// What may follow each run of command words, from "" to "corpus plan": commands, or flags.
std::map<std::string, Lines> next_words() {
  std::map<std::string, Lines> next{{"", {"--help", "--version"}}};
  const auto add = [&](const std::string& after, std::string_view word) {
    if (std::ranges::count(next[after], word) == 0) next[after].emplace_back(word);
  };
  for (const Command& command : all_commands()) {
    const std::size_t space = command.name.find(' ');
    add("", command.name.substr(0, space));
    if (space != std::string::npos)
      add(command.name.substr(0, space), command.name.substr(space + 1));
    if (!command.run) continue;
    for (const Option& option : command.options) {
      for (const std::string_view name : split_list(option.names)) {
        if (name.starts_with("--")) add(command.name, name);
      }
    }
    for (const char* common : {"--help", "--json", "--threads"}) add(command.name, common);
  }
  return next;
}

/// The cases of a shell's `case`, longest first, on the words so far with a space after each.
template <class Print>
void add_cases(Lines& lines, const Print& print) {
  const std::map<std::string, Lines> next = next_words();
  for (const auto& [after, words] : std::views::reverse(next)) {
    lines.push_back(print(after.empty() ? "" : after + ' ', join(words, " ")));
  }
}

std::string bourne_case(const std::string& start, const std::string& words) {
  return fmt::format("    '{}'*) next='{}' ;;", start, words);
}

Lines bash_script() {
  Lines lines{"_ossa() {", "  local next", R"(  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in)"};
  add_cases(lines, bourne_case);
  lines.insert(lines.end(), {"  esac", R"(  [[ $next == --*--json* && $2 != -* ]] && return)",
                             R"(  COMPREPLY=($(compgen -W "$next" -- "$2")))", "}",
                             "complete -o default -F _ossa ossa"});
  return lines;
}

Lines zsh_script() {
  Lines lines{"#compdef ossa", "local next", R"(  case "${words[2,CURRENT-1]} " in)"};
  add_cases(lines, bourne_case);
  lines.insert(lines.end(), {"  esac", "if [[ $next == --*--json* && $PREFIX != -* ]]; then",
                             "  _files", "else", "  compadd -- ${=next}", "fi"});
  return lines;
}

Lines fish_script() {
  Lines lines{"function __ossa_next",
              R"(  switch (string join ' ' -- (commandline -opc)[2..] '' ''))"};
  add_cases(lines, [](const std::string& start, const std::string& words) {
    return fmt::format("    case '{}*'; string split ' ' -- '{}'", start, words);
  });
  lines.insert(lines.end(), {"  end", "end", "complete -c ossa -a '(__ossa_next)'"});
  return lines;
}

}  // namespace

Command completions_command() {
  const auto shell = std::make_shared<std::string>();
  Command command{"completions", "Print a script that completes commands and flags in a shell",
                  "ossa completions bash > ~/.local/share/bash-completion/completions/ossa"};
  command.argument("SHELL", "bash, zsh or fish", into(*shell));
  command.run = [shell](Outcome& outcome) {
    if (*shell != "bash" && *shell != "zsh" && *shell != "fish") {
      fail("there are no completions for \"{}\"; give bash, zsh or fish", *shell);
    }
    outcome.lines = *shell == "bash"  ? bash_script()
                    : *shell == "zsh" ? zsh_script()
                                      : fish_script();
    outcome.json = nlohmann::json{{"script", join(outcome.lines, "\n") + '\n'}}.dump();
  };
  return command;
}

}  // namespace ossa::cli
