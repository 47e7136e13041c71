#include "ossa/pipeline/project/snapshot.h"

#include "ossa/base/digest.h"
#include "ossa/base/error.h"
#include "ossa/base/file_state.h"

namespace ossa::projects {

std::string file_digest(const Path& path) {
  try {
    return digest_of(read_file(path));
  } catch (const Error&) {
    return {};  // Whoever needs the file reads it, and says why that fails.
  }
}

Snapshot::Version Snapshot::look_at(const Path& path) const {
  if (std::error_code ignored; !is_directory(path, ignored)) {
    return {change_time(path), file_digest(path)};
  }
  const bool holds_output = is_inside(output_, path) && !is_same_file(output_, path);
  std::string names;
  for (const Path& file : files_below(path)) {
    if (!holds_output || !is_inside(file, output_)) names += to_string(file) + '\0';
  }
  return {std::nullopt, digest_of(names)};
}

Snapshot::Version Snapshot::first_seen(const std::string& path) {
  const std::scoped_lock guard(lock_);
  if (const auto found = seen_.find(path); found != seen_.end()) return found->second;
  const Path file = to_path(path);
  Version version = look_at(file);
  std::optional<std::int64_t> time = change_time(file);
  if (!time) time = change_time(file.parent_path() / ".");  // It may just have been removed.
  version.is_doubtful = reading_since_ && time >= reading_since_;
  return seen_[path] = version;
}

std::string Snapshot::digest(const std::string& path) { return first_seen(path).digest; }

bool Snapshot::has_changed(const std::string& path) {
  const Version first = first_seen(path);
  const Version now = look_at(to_path(path));
  return first.is_doubtful || now.time != first.time || now.digest != first.digest;
}

std::vector<std::string> Snapshot::paths() {
  const std::scoped_lock guard(lock_);
  std::vector<std::string> all;
  all.reserve(seen_.size());
  for (const auto& [path, version] : seen_) all.push_back(path);
  return all;
}

}  // namespace ossa::projects
