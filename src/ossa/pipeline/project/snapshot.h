#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "ossa/base/file.h"

namespace ossa::projects {

/// The digest of a file's bytes; empty if it cannot be read.
std::string file_digest(const Path& path);

/// The one version of every input that a build is made from. Each is hashed when it is first asked
/// for, and is expected to stay so. May be used from any thread.
class Snapshot {
 public:
  /// What lies in `output` is no part of any other folder's content.
  explicit Snapshot(Path output) : output_(std::move(output)) {}

  /// Of a file's bytes, or of the names below a folder; empty if there is neither.
  std::string digest(const std::string& path);

  /// Steps read files from this `change_time` on. A side file is known only once it has been read,
  /// so one that is newer when first hashed may not be what was read, and counts as changed.
  void start_reading(std::int64_t time) { reading_since_ = time; }

  bool has_changed(const std::string& path);
  std::vector<std::string> paths();

 private:
  struct Version {
    std::optional<std::int64_t> time;  ///< Tells of an edit even if it was undone.
    std::string digest;
    bool is_doubtful = false;
  };

  Version look_at(const Path& path) const;
  Version first_seen(const std::string& path);

  Path output_;
  std::optional<std::int64_t> reading_since_;
  std::map<std::string, Version> seen_;
  std::mutex lock_;
};

}  // namespace ossa::projects
