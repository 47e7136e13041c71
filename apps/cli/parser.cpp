#include <CLI/CLI.hpp>

#include "cli/command.h"
#include "ossa/base/text.h"
#include "ossa/base/version.h"

namespace ossa::cli {
namespace {

void add_option(CLI::App& app, const Option& option) {
  using enum Option::Count;
  const auto take = [&option](const std::string& text) {
    with_context(option.names, [&] { option.take(text); });
  };
  if (option.count == flag) {
    app.add_flag_callback(option.names, [take] { take(""); }, option.help);
    return;
  }
  const auto take_all = [take](const CLI::results_t& values) {
    std::ranges::for_each(values, take);
    return true;
  };
  CLI::Option* added = app.add_option(option.names, take_all, option.help);
  added->type_name(option.placeholder);
  added->required(option.count == required || option.count == at_least_one);
  if (option.count == any || option.count == at_least_one) {
    added->take_all();
    if (added->get_positional()) added->expected(1, -1)->allow_extra_args();
  }
}

/// The parser that the words of `name` lead to, made on first use. So a command named "corpus plan"
/// brings its group "corpus" into being, and no list of groups is kept.
CLI::App& parser_named(CLI::App& parent, std::string_view name) {
  const std::string word(name.substr(0, name.find(' ')));
  CLI::App* child = parent.get_subcommand_no_throw(word);
  if (child == nullptr) {
    parent.require_subcommand(0, 1);
    child = parent.add_subcommand(word)->group("Commands");
  }
  return word.size() == name.size() ? *child : parser_named(*child, name.substr(word.size() + 1));
}

std::vector<std::string> names_below(const CLI::App& group) {
  std::vector<std::string> names;
  for (const CLI::App* child : group.get_subcommands({})) names.push_back(child->get_name());
  return names;
}

/// A Command with nothing to run gives its group a summary; any other has its commands' names,
/// or its only one's summary.
void add_commands(CLI::App& app, const std::vector<Command>& commands,
                  const std::vector<Option>& common) {
  for (const Command& command : commands) {
    CLI::App& verb = parser_named(app, command.name);
    verb.description(command.summary)->footer("Example: " + command.example);
    if (!command.run) continue;
    for (const Option& option : command.options) add_option(verb, option);
    for (const Option& option : common) add_option(verb, option);
  }
  for (CLI::App* group : app.get_subcommands({})) {
    if (!group->get_description().empty()) continue;
    const std::vector<CLI::App*> below = group->get_subcommands({});
    group->description(below.size() == 1 ? below[0]->get_description() : join(names_below(*group)));
  }
}

}  // namespace

const Command* parse_arguments(std::vector<Command>& commands, const std::vector<Option>& common,
                               int argc, char** argv) {
  CLI::App app("Turns a mesh and some motion into a game-ready character.", "ossa");
  app.set_version_flag("--version", fmt::format("ossa {}", version()));
  add_commands(app, commands, common);
  std::string complaint;
  try {
    app.parse(argc, app.ensure_utf8(argv));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    complaint = error.what();
  }

  std::vector<std::string> words;
  const CLI::App* reached = &app;
  while (!reached->get_subcommands().empty()) {
    reached = reached->get_subcommands().front();
    words.push_back(reached->get_name());
  }
  const std::string name = join(words, " ");
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command != commands.end() && command->run) {
    if (!complaint.empty()) fail("{}; see ossa {} --help", complaint, name);
    return &*command;
  }
  const std::vector<std::string> strays = reached->remaining();
  const auto stray =
      std::ranges::find_if(strays, [](const std::string& it) { return !it.starts_with('-'); });
  const bool is_demo = std::ranges::count(commands, "doctor", &Command::name) == 0;
  fail("{}; the commands are {}. {}See ossa {}--help",
       stray != strays.end() ? fmt::format("\"{}\" is not a command", *stray) : "no command given",
       join(names_below(*reached)),
       is_demo ? "This is the demo's build; `./x build` adds the others. " : "",
       name.empty() ? "" : name + " ");
}

}  // namespace ossa::cli
