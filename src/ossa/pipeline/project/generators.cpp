#include "ossa/pipeline/project/generators.h"

#include "ossa/base/digest.h"
#include "ossa/base/process.h"
#include "ossa/base/text.h"
#include "ossa/media/codec.h"
#include "ossa/pipeline/project/cache.h"
#include "ossa/pipeline/project/front_view.h"
#include "ossa/pipeline/project/records.h"

namespace ossa::projects {
namespace {

namespace fs = std::filesystem;

/// Of a command's standard error, enough for the end of a traceback.
constexpr std::size_t shown_error_bytes = 600;
/// In place of a recipe while its command runs, so that art cut short by a kill is never used.
constexpr std::string_view unfinished = "unfinished";

bool is_there(const std::string& file) {
  std::error_code ignored;
  return fs::is_regular_file(to_path(file), ignored);
}

bool reads_from(const Generator& step, const Generator& other) {
  return std::ranges::any_of(other.outputs, [&](const std::string& made) {
    return std::ranges::any_of(step.inputs, [&](const std::string& input) {
      return made == input || made.starts_with(input + '/');
    });
  });
}

/// A folder stands for all the files below it.
std::string content_of(std::span<const std::string> names) {
  Recipe all;
  for (const std::string& name : names) {
    const Path path = to_path(name);
    if (!fs::exists(path)) fail("{}: no such file", name);
    for (const Path& file : fs::is_directory(path) ? files_below(path) : std::vector{path}) {
      all.add(with_context(to_string(file), [&] { return digest_of(read_file(file)); }));
    }
  }
  return digest_of(all.text());
}

std::string recipe_of(const Generator& step) {
  const auto [view, size, margin] = step.front_view;
  return digest_of(Recipe(step.command, content_of(step.inputs), view, size, margin).text());
}

/// Renames "sheet.png" to "sheet.earlier-1.png", or the first such name that is free.
Path set_aside(const Path& file, std::string_view label) {
  for (int number = 1;; ++number) {
    Path free = Path(file).replace_extension();
    free += fmt::format(".{}-{}", label, number);
    free += file.extension();
    if (fs::exists(free)) continue;
    fs::rename(file, free);
    return free;
  }
}

void run_command(const Generator& step) {
  ProcessOptions options{.on_output = [](std::string_view) {}};
  if (step.time_limit_s) {
    options.time_limit = std::chrono::milliseconds(std::lround(1000 * *step.time_limit_s));
  }
  const ProcessResult result =
      run_process(to_path(step.command.front()), std::span(step.command).subspan(1), options);
  if (!result.succeeded()) {
    std::string said(trim(result.errors));
    said.erase(0, said.size() - std::min(said.size(), shown_error_bytes));
    std::ranges::replace(said, '\n', ' ');
    fail("{} {}{}{}", step.command.front(), describe_end(result), said.empty() ? "" : ": ",
         valid_utf8(said));
  }
  for (const std::string& file : step.outputs) {
    if (!is_there(file)) fail("{} did not make {}; correct its outputs", step.command[0], file);
  }
}

void run_front_view(const Generator& step) {
  const Path output = to_path(step.outputs.front());
  const Bitmap view = with_context(step.inputs.front(), [&] {
    return front_view(decode_image(read_file(to_path(step.inputs.front()))), step.front_view);
  });
  write_file(output, encode_image(view, image_format_for(output)));
}

class ArtKeeper {
 public:
  ArtKeeper(const Consent& consent, Path ledger, Snapshot& snapshot)
      : consent_(consent),
        path_(std::move(ledger)),
        ledger_(read_ledger(path_)),
        snapshot_(snapshot) {}

  void settle(const Generator& step, Step& result) {
    result.state = update(step, result);
    if (result.state == StepState::stale) {
      warn(result.warnings,
           "{}: its inputs have changed since it made {}, which is used as it is; --generate "
           "makes it again",
           step.name, join(step.outputs));
    }
    if (result.state == StepState::needs_generate) {
      result.failures.push_back(
          fmt::format("{}: {} is yet to be made, which may cost money; run `ossa build --generate`",
                      step.name, join(step.outputs)));
    } else if (step.needs_approval && !is_approved(step, result.state == StepState::ran)) {
      result.state = StepState::needs_approval;
      result.failures.push_back(
          fmt::format("{0}: awaits approval; look at {1}, then run `ossa build --approve {0}`",
                      step.name, join(step.outputs)));
    }
  }

 private:
  void note(const Generator& step, const std::string& key, std::string_view value) {
    if (std::exchange(ledger_[step.name][key], value) != value) {
      write_file(path_, encode_ledger(ledger_));
    }
  }

  std::string noted(const Generator& step, const std::string& key) const {
    const auto entry = ledger_.find(step.name);
    return entry != ledger_.end() && entry->second.contains(key) ? entry->second.at(key) : "";
  }

  StepState update(const Generator& step, Step& result) {
    const std::string recipe = recipe_of(step);
    const std::string before = noted(step, "recipe");
    const bool has_art = std::ranges::all_of(step.outputs, is_there) && before != unfinished;
    // Art that was there before any record is taken as made, rather than paid for again.
    if (has_art && (before.empty() || before == recipe)) {
      note(step, "recipe", recipe);
      return StepState::cached;
    }
    const bool is_free = step.command.empty();
    const bool is_retouched = has_art && content_of(step.outputs) != noted(step, "made");
    if (!consent_.generate && (!is_free || is_retouched)) {
      return has_art ? StepState::stale : StepState::needs_generate;
    }
    if (is_free && has_art && !is_retouched) {
      run_front_view(step);
    } else {
      replace_art(step, before, result);
    }
    note(step, "made", content_of(step.outputs));
    note(step, "recipe", recipe);
    for (const std::string& file : step.outputs) result.outputs.push_back({to_path(file)});
    return StepState::ran;
  }

  /// The earlier art is kept beside the new, and comes back if the step fails.
  void replace_art(const Generator& step, const std::string& before, Step& result) {
    std::map<std::string, Path> earlier;
    for (const std::string& file : step.outputs) {
      fs::create_directories(to_path(file).parent_path() / ".");
      if (is_there(file)) earlier[file] = set_aside(to_path(file), "earlier");
    }
    note(step, "recipe", unfinished);
    try {
      (step.command.empty() ? run_front_view : run_command)(step);
    } catch (const Error&) {
      for (const std::string& file : step.outputs) {
        if (is_there(file)) set_aside(to_path(file), "failed");
      }
      for (const auto& [file, kept] : earlier) fs::rename(kept, to_path(file));
      note(step, "recipe", before);
      throw;
    }
    for (const auto& [file, kept] : earlier) {
      warn(result.warnings, "{}: the earlier {} is kept as {}", step.name, file, to_string(kept));
    }
  }

  /// Nobody has seen what was made a moment ago, so `--approve` does not cover that.
  bool is_approved(const Generator& step, bool is_new) {
    Recipe files;
    for (const std::string& file : step.outputs) files.add(snapshot_.digest(file));
    const std::string content = digest_of(files.text());
    if (!is_new && std::ranges::count(consent_.approved, step.name) > 0) {
      note(step, "approved", content);
    }
    return noted(step, "approved") == content;
  }

  const Consent& consent_;
  Path path_;
  Ledger ledger_;
  Snapshot& snapshot_;
};

void require_approvable(std::span<const Generator> steps, const std::string& name) {
  std::vector<std::string> known;
  for (const Generator& step : steps) {
    if (step.needs_approval) known.push_back(step.name);
  }
  if (std::ranges::count(known, name) > 0) return;
  fail("--approve: no step \"{}\" is marked for approval; those that are: {}", name,
       known.empty() ? "none" : join(known));
}

}  // namespace

std::string sort_generators(std::vector<Generator>& steps) {
  for (auto next = steps.begin(); next != steps.end(); ++next) {
    const auto ready = std::find_if(next, steps.end(), [&](const Generator& step) {
      return std::none_of(next, steps.end(),
                          [&](const Generator& it) { return reads_from(step, it); });
    });
    if (ready == steps.end()) return next->name;
    std::rotate(next, ready, ready + 1);
  }
  return {};
}

std::vector<Step> run_generators(std::span<const Generator> steps, const Consent& consent,
                                 const Path& ledger, Snapshot& snapshot) {
  for (const std::string& name : consent.approved) require_approvable(steps, name);
  ArtKeeper keeper(consent, ledger, snapshot);
  std::vector<Step> results;
  std::vector<const Generator*> stopped;
  for (const Generator& step : steps) {
    const auto start = std::chrono::steady_clock::now();
    Step& result = results.emplace_back(Step{"generate:" + step.name, StepState::blocked});
    if (std::ranges::none_of(stopped, [&](const Generator* it) { return reads_from(step, *it); })) {
      with_context("generator " + step.name, [&] { keeper.settle(step, result); });
    }
    if (result.state > StepState::stale) stopped.push_back(&step);
    result.seconds = std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count();
  }
  return results;
}

}  // namespace ossa::projects
