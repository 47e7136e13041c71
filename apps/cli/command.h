#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/outcome.h"
#include "ossa/base/file.h"

namespace ossa::cli {

/// One argument or flag, as plain data, so that only parser.cpp needs the parsing library.
struct Option {
  enum class Count { flag, optional, required, any, at_least_one };

  std::string names;        ///< "-o,--output", or "FILE" for a positional argument.
  std::string placeholder;  ///< How help shows the value.
  std::string help;
  Count count = Count::optional;
  /// Called for each value given; throws an Error for a bad one.
  std::function<void(const std::string&)> take;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::function<void(Outcome&)> run;

  using Take = std::function<void(const std::string&)>;
  void option(std::string names, std::string placeholder, std::string help, Take take,
              Option::Count count = Option::Count::optional) {
    options.push_back(
        {std::move(names), std::move(placeholder), std::move(help), count, std::move(take)});
  }
  void argument(std::string title, std::string help, Take take,
                Option::Count count = Option::Count::required) {
    option(std::move(title), "", std::move(help), std::move(take), count);
  }
  void flag(std::string names, std::string help, Take take) {
    option(std::move(names), "", std::move(help), std::move(take), Option::Count::flag);
  }
};

// Ways to take a value. The variable must outlive the Command.
inline Command::Take into(std::string& variable) {
  return [&variable](const std::string& text) { variable = text; };
}
inline Command::Take into(Path& variable) {
  return [&variable](const std::string& text) { variable = to_path(text); };
}
inline Command::Take into(std::vector<std::string>& variable) {
  return [&variable](const std::string& text) { variable.push_back(text); };
}
template <class Variable, class Value>
Command::Take set(Variable& variable, Value value) {
  return [&variable, value](const std::string&) { variable = value; };
}
template <class Variable, class Parse>
Command::Take parsed(Variable& variable, Parse parse) {
  return [&variable, parse](const std::string& text) { variable = parse(text); };
}

/// Fills the variables of the command that the arguments name, and returns it; or prints the help
/// or version that they ask for, and returns null. `common` options are added to every command.
const Command* parse_arguments(std::vector<Command>& commands, const std::vector<Option>& common,
                               int argc, char** argv);

std::vector<Command> all_commands();

}  // namespace ossa::cli
