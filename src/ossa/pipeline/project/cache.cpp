#include "ossa/pipeline/project/cache.h"

#include <chrono>

#include "ossa/base/digest.h"
#include "ossa/base/process.h"
#include "ossa/base/text.h"
#include "ossa/base/version.h"
#include "ossa/pipeline/project/records.h"

namespace ossa::projects {
namespace {

constexpr std::string_view entry_extension = ".step";

void remove_files(const Path& folder, const std::function<bool(const Path&)>& is_unwanted) {
  std::error_code ignored;  // What cannot be removed only takes room.
  for (const Path& file : std::vector<Path>(std::filesystem::directory_iterator(folder, ignored),
                                            std::filesystem::directory_iterator())) {
    if (is_unwanted(file)) std::filesystem::remove(file, ignored);
  }
}

/// A reader passes over a missing texture with a warning. It may turn up anywhere near its model.
void watch_for_missing_files(Step& step) {
  const auto misses_file = [](const std::string& it) { return matches_glob("* is missing*", it); };
  if (std::ranges::none_of(step.warnings, misses_file)) return;
  std::vector<Path> folders;
  folders.reserve(step.inputs.size());
  for (const auto& [path, digest] : step.inputs) {
    folders.push_back(to_path(path).parent_path() / ".");
  }
  step.note_inputs(folders);
}

}  // namespace

// Two builds of one release number may differ, so the program's own bytes count too.
StepCache::StepCache(Path folder, Snapshot& snapshot)
    : folder_(std::move(folder)),
      snapshot_(snapshot),
      program_(std::string(version()) + file_digest(program_beside_this("ossa"))) {}

std::optional<Step> StepCache::find(const Path& entry) {
  if (std::error_code ignored; !is_regular_file(entry, ignored)) return std::nullopt;
  std::optional<Step> step =
      decode_step(with_context(to_string(entry), [&] { return read_file(entry); }));
  const auto holds = [&](const auto& it) { return snapshot_.digest(it.first) == it.second; };
  if (!step || !std::ranges::all_of(step->inputs, holds)) return std::nullopt;
  step->state = StepState::cached;
  return step;
}

void StepCache::keep(Step& step, const Path& entry) {
  Recipe made;
  for (const OutputFile& file : step.products) made.add(digest_of(file.bytes));
  for (const auto& [name, fact] : step.facts) made.add(std::vector{name, fact});
  step.digest = digest_of(made.text());

  watch_for_missing_files(step);
  bool is_sound = true;
  for (auto& [path, digest] : step.inputs) {
    digest = snapshot_.digest(path);
    is_sound = is_sound && !snapshot_.has_changed(path);
  }
  if (is_sound) write_file(entry, encode_step(step));
}

Step StepCache::run(std::string name, const Recipe& recipe,
                    const std::function<void(Step&)>& work) {
  const auto start = std::chrono::steady_clock::now();
  Path entry = folder_ / digest_of(Recipe(program_, name, recipe.text()).text());
  entry += entry_extension;
  {
    const std::scoped_lock guard(lock_);
    used_.insert(entry);
  }
  Step step = find(entry).value_or(Step());
  if (step.state != StepState::cached) {
    work(step);
    keep(step, entry);
  }
  step.name = std::move(name);
  step.seconds = std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count();
  return step;
}

void StepCache::prune() const {
  remove_files(folder_, [&](const Path& file) {
    return extension_of(file) == entry_extension && !used_.contains(file);
  });
  remove_leftovers(folder_);
}

void remove_leftovers(const Path& folder) {
  remove_files(folder, [](const Path& file) {
    return matches_glob(".ossa-????????.part", to_string(file.filename()));
  });
}

}  // namespace ossa::projects
