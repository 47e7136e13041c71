#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "ossa/server/figure.h"

namespace ossa::server {

/// When each of some files last changed; empty for one that is missing.
using FileTimes = std::vector<std::optional<std::int64_t>>;

struct BenchEntry {
  int id = 0;
  int revision = 0;   ///< Rises whenever `figure` is replaced.
  std::string input;  ///< A file or a `builtin:` name; empty for an upload.
  std::shared_ptr<const Figure> figure;
  std::string problem;  ///< Why the file's newest content is not the one shown.
  FileTimes read_at;
  FileTimes last_seen;
};

/// The characters on show. Any thread may call it. Changes take turns, and nobody who only looks
/// waits for them; one that throws changes nothing.
class Bench {
 public:
  explicit Bench(ReadOptions read) : read_(std::move(read)) {}

  const ReadOptions& read_options() const { return read_; }
  std::vector<BenchEntry> entries() const;
  /// Throws a Refusal if there is none.
  BenchEntry entry(int id) const;

  // Each gives the new entry's id.
  int open(const std::string& input, const Edits& edits = {});
  /// A mesh without a usable skin is rigged. If it cannot be, it is added bare, with the reason.
  int add_upload(const Reading& upload);

  void edit(int id, const std::function<Edits(const Figure&)>& change);
  void remove(int id);

  /// Reads again each file that has changed, and has been still since the last call. Says whether
  /// there was any.
  bool reload_changed();

 private:
  void load(BenchEntry& entry, const Edits& edits) const;
  int store(BenchEntry entry);

  ReadOptions read_;
  std::mutex changing_;
  mutable std::mutex listing_;
  std::vector<BenchEntry> entries_;
  int last_id_ = 0;
};

}  // namespace ossa::server
