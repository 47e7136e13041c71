#include "ossa/pipeline/capture/arrivals.h"

#include "ossa/base/error.h"
#include "ossa/base/file_state.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

namespace fs = std::filesystem;

bool is_passing(const Path& file) {
  constexpr std::array globs{".*",           "~*",        "*.part",     "*.partial",
                             "*.filepart",   "*.tmp",     "*.download", "*.!sync",
                             "*.crdownload", "thumbs.db", "desktop.ini"};
  const std::string name = to_string(file.filename());
  return std::ranges::any_of(globs, [&](const char* glob) { return matches_glob(glob, name); });
}

}  // namespace

std::vector<Path> Arrivals::look() {
  looked_ = Clock::now();
  std::map<Path, State> states;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end; !error && entry != end;
       entry.increment(error)) {
    const Path& file = entry->path();
    const auto is_it = [&](const Path& other) { return is_same_file(file, other); };
    std::error_code gone;
    if (!entry->is_regular_file(gone) || is_passing(file) || std::ranges::any_of(others_, is_it)) {
      continue;
    }
    const State now{entry->file_size(gone), change_time(file), looked_};
    const auto known = states_.find(file);
    const bool is_same = known != states_.end() && known->second.size == now.size &&
                         known->second.changed == now.changed;
    states[file] = is_same ? known->second : now;
  }
  if (error) fail("{}: cannot be listed: {}", to_string(folder_), lower_case(error.message()));
  states_ = std::move(states);
  std::vector<Path> files;
  files.reserve(states_.size());
  for (const auto& entry : states_) files.push_back(entry.first);
  return files;
}

std::optional<Arrivals::Clock::time_point> Arrivals::since(const Path& file) const {
  const auto known = states_.find(file);
  return known == states_.end() ? std::nullopt : std::optional(known->second.since);
}

float Arrivals::quiet_s(const Path& file) const {
  const std::optional<Clock::time_point> start = since(file);
  return start ? std::chrono::duration<float>(looked_ - *start).count() : -1;
}

}  // namespace ossa
