#pragma once

#include <span>
#include <string_view>

#include "ossa/base/file.h"

namespace ossa {

/// A file under a temporary name beside its final one, which is removed unless it is published.
/// `write_files` serves what fits in memory; this is for what another program writes.
class StagedFile {
 public:
  /// Makes missing folders. Refuses to overwrite any of `keep`.
  explicit StagedFile(const Path& target, std::span<const Path> keep = {});
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  const Path& temporary() const { return temporary_; }
  /// Makes the temporary file, which must not exist yet.
  void write(std::string_view bytes) const;
  void publish() const;

 private:
  Path target_;
  Path temporary_;
};

/// Removes the staged files that killed runs left in a folder. One that has not been written to for
/// ten minutes is taken to belong to no running one.
void remove_abandoned_files(const Path& folder);

}  // namespace ossa
