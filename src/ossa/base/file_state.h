#pragma once

#include <cstdint>
#include <optional>

#include "ossa/base/file.h"

namespace ossa {

/// When a file or folder was last written, renamed or replaced, in ticks of the file system's own
/// clock; empty if there is none. Unlike the date that listings show, no copy can set it back.
std::optional<std::int64_t> change_time(const Path& path);

/// Waits until no other process holds the file, which is made if need be. The system lets go of it
/// when its holder ends, even by a kill.
class FileLock {
 public:
  explicit FileLock(const Path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  std::intptr_t handle_;
};

}  // namespace ossa
