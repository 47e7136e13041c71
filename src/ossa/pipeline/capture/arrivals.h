#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "ossa/base/file.h"

namespace ossa {

/// Keeps track of the files that lie directly in a folder, and of how long each has been left
/// alone. Hidden files, and those that a browser or a sync program is still filling, do not count.
class Arrivals {
 public:
  using Clock = std::chrono::steady_clock;

  /// `others` are files that may lie there too, but are no arrivals.
  Arrivals(Path folder, std::vector<Path> others)
      : folder_(std::move(folder)), others_(std::move(others)) {}

  /// Looks again, and lists the files in order of name.
  std::vector<Path> look();

  /// Since a look first found the file as it was at the last one; negative if it is gone.
  float quiet_s(const Path& file) const;

  /// When a look first found the file as it is.
  std::optional<Clock::time_point> since(const Path& file) const;

 private:
  struct State {
    std::uintmax_t size = 0;
    std::optional<std::int64_t> changed;
    Clock::time_point since;
  };

  Path folder_;
  std::vector<Path> others_;
  std::map<Path, State> states_;
  Clock::time_point looked_;
};

}  // namespace ossa
