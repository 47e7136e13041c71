#include "ossa/pipeline/project/build.h"

#include <set>

#include "ossa/base/digest.h"
#include "ossa/base/file_state.h"
#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/base/text.h"
#include "ossa/pipeline/builtin.h"
#include "ossa/pipeline/project/build_page.h"
#include "ossa/pipeline/project/credits.h"
#include "ossa/pipeline/project/stages.h"

namespace ossa::projects {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cache_folder = ".ossa";
/// A save from an editor spoils one attempt. What spoils this many is still being written.
constexpr int most_attempts = 3;

/// So that paths in reports and in the cache do not depend on where the project lies.
class WorkingFolder {
 public:
  explicit WorkingFolder(const Path& folder) { fs::current_path(folder / "."); }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code gone;
    fs::current_path(before_, gone);
  }

 private:
  Path before_ = fs::current_path();
};

/// One try at building the project, from the inputs as they are when it starts.
class Attempt {
 public:
  Attempt(Path file, Project project)
      : file_(std::move(file)),
        project_(std::move(project)),
        snapshot_(project_.output),
        cache_(Path(cache_folder) / to_path(to_string(file_) + ".steps"), snapshot_) {}

  /// Returns the inputs that changed meanwhile; if there are any, nothing was published. `known`
  /// are the inputs that earlier attempts found.
  std::vector<std::string> run(const Consent& consent, std::set<std::string>& known) {
    report.steps = run_generators(project_.generators, consent,
                                  Path(file_).replace_extension(".lock"), snapshot_);
    for (Step& step : report.steps) {
      for (const OutputFile& art : std::exchange(step.outputs, {})) {
        report.written.push_back(art.path);
      }
    }
    if (std::ranges::any_of(report.steps, [](const Step& it) { return !it.failures.empty(); })) {
      return {};
    }
    take_snapshot(known);
    try {
      make();
    } catch (const Error&) {
      // A file that is half saved is no fault of the project.
      if (changed_inputs(known).empty()) throw;
    }
    std::vector<std::string> changed = changed_inputs(known);
    if (changed.empty()) publish();
    return changed;
  }

  Snapshot& snapshot() { return snapshot_; }

  BuildReport report;

 private:
  void take_snapshot(const std::set<std::string>& known) {
    for (const std::string& path : known) snapshot_.digest(path);
    for (const Source& source : project_.sources) {
      with_context(fmt::format("line {}", source.line), [&] {
        if (source.name.starts_with(builtin_prefix) || source.name == anny_source) return;
        snapshot_.digest(source.name);
        if (!change_time(to_path(source.name))) fail("{}: no such file", source.name);
      });
    }
    // Writing this file also reads the clock by which the inputs are dated.
    const Path marker = Path(cache_folder) / ".gitignore";
    write_file(marker, "*\n");
    snapshot_.start_reading(change_time(marker).value_or(0));
  }

  std::vector<std::string> changed_inputs(std::set<std::string>& known) {
    std::vector<std::string> paths = snapshot_.paths();
    known.insert(paths.begin(), paths.end());
    std::erase_if(paths, [&](const std::string& it) { return !snapshot_.has_changed(it); });
    return paths;
  }

  void make() {
    std::vector<Step> chain{base_step(project_, cache_)};
    if (!project_.designs.empty()) chain.push_back(morphs_step(project_, chain.back(), cache_));
    const std::size_t body = chain.size() - 1;
    if (!project_.clips.sources.empty()) chain.push_back(clips_step(project_, chain[body], cache_));
    const Step& character = chain.back();

    std::optional<Step> file, templates, check;
    // An item has more under it than any of those has, so each round needs only earlier rounds.
    std::map<std::size_t, std::vector<std::function<void()>>> rounds;
    rounds[0] = {[&] { check = body_check_step(project_, chain.front(), character, cache_); },
                 [&] { file = character_step(project_, character, cache_); },
                 [&] { credits_ = credits_step(project_, cache_); },
                 [&] {
                   if (project_.looks.empty()) return;
                   templates = templates_step(project_, character, cache_);
                 }};
    Progress progress("Building", rounds[0].size() + project_.items.size());
    items_.resize(project_.items.size());
    for (std::size_t i = 0; i < items_.size(); ++i) {
      rounds[project_.items[i].over.size()].emplace_back([&, i] {
        items_[i] = item_steps(project_, project_.items[i], chain[body], character, items_, cache_);
      });
    }
    for (const auto& round : rounds) {
      parallel_for(round.second.size(), [&](std::size_t i) {
        round.second[i]();
        progress.advance();
      });
    }
    std::ranges::move(chain, std::back_inserter(report.steps));
    for (std::optional<Step>* step : {&file, &templates, &check}) add(std::move(*step));
  }

  void add(std::optional<Step> step) {
    if (step) report.steps.push_back(*std::move(step));
  }

  ItemCard add_item(const Item& item, ItemSteps made, OutputFolder& folder) {
    const OutputFile& drawn = made.icon.products.front();
    ItemCard card{item.name, folder.add_icon(drawn, made.finished().digest), made.check.status,
                  made.check.verdict};
    if (card.icon.is_outdated) {
      warn(made.icon.warnings,
           "{}: the item has changed since this icon was painted; paint it again, or delete it "
           "to have it drawn",
           to_string(project_.output / drawn.path));
    }
    add(std::move(made.fit));
    add(std::move(made.fix));
    for (Step* step : {&made.file, &made.check, &made.icon}) add(std::move(*step));
    return card;
  }

  void publish() {
    OutputFolder folder(project_.output, to_string(file_.stem()));
    std::vector<ItemCard> cards;
    cards.reserve(items_.size());
    for (std::size_t i = 0; i < items_.size(); ++i) {
      cards.push_back(add_item(project_.items[i], std::move(items_[i]), folder));
    }
    add(std::move(credits_));
    for (Step& step : report.steps) {
      for (OutputFile& output : std::exchange(step.outputs, {})) folder.add(std::move(output));
    }
    folder.add({"report.html", build_page(project_.name, report.steps, cards)});

    std::vector<Path> inputs;
    for (const std::string& path : snapshot_.paths()) inputs.push_back(to_path(path));
    const auto [written, removed] = folder.publish(inputs);
    std::ranges::copy(written, std::back_inserter(report.written));
    report.removed = removed;
    cache_.prune();
  }

  Path file_;
  Project project_;
  Snapshot snapshot_;
  StepCache cache_;
  std::vector<ItemSteps> items_;
  Step credits_;
};

/// What a spoilt attempt did still counts as done by this build.
void carry_over(const BuildReport& earlier, BuildReport& report) {
  report.written.insert(report.written.begin(), earlier.written.begin(), earlier.written.end());
  for (const Step& old : earlier.steps) {
    const auto step = std::ranges::find(report.steps, old.name, &Step::name);
    if (step == report.steps.end() || step->state != StepState::cached) continue;
    if (old.state != StepState::ran) continue;
    step->state = old.state;
    step->seconds = old.seconds;
    if (step->warnings.empty()) step->warnings = old.warnings;
  }
}

/// `file` lies in the working folder.
BuildReport build_here(const Path& file, Consent consent) {
  parse_project(read_file(file));  // What is no project gets no cache beside it.
  std::error_code ignored;         // Locking gives the better message.
  fs::create_directory(cache_folder, ignored);
  const FileLock lock(Path(cache_folder) / "lock");

  BuildReport report;
  std::set<std::string> known;
  for (int attempts = 1;; ++attempts) {
    const std::string text = read_file(file);
    Attempt attempt(file, parse_project(text));
    std::vector<std::string> changed{to_string(file)};
    if (attempt.snapshot().digest(changed.front()) == digest_of(text)) {
      // Consent is given once: no edit in mid-run spends more, or approves what nobody saw.
      changed = attempt.run(std::exchange(consent, {}), known);
    }
    carry_over(report, attempt.report);
    report = std::move(attempt.report);
    if (changed.empty()) return report;
    if (attempts == most_attempts) {
      fail("{} kept changing, so no output was written; build again when it is saved",
           join(changed));
    }
  }
}

}  // namespace

BuildReport build(const Path& project, const Consent& consent) {
  std::error_code ignored;
  const Path file = (fs::is_directory(project, ignored) ? project / default_file_name : project)
                        .lexically_normal();
  return with_context(to_string(file), [&] {
    if (!fs::exists(file, ignored)) fail("no such file; `ossa init` starts a project");
    const WorkingFolder inside(absolute(file).parent_path());
    BuildReport report = build_here(file.filename(), consent);
    for (std::vector<Path>* paths : {&report.written, &report.removed}) {
      for (Path& path : *paths) path = (file.parent_path() / path).lexically_normal();
    }
    return report;
  });
}

}  // namespace ossa::projects
