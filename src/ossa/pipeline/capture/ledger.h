#pragma once

#include <string>
#include <vector>

#include "ossa/base/file.h"

namespace ossa {

/// What became of one video. Paths are relative to the ledger's folder where they can be, and
/// empty where there is no such file.
struct LedgerRow {
  std::string time;  ///< UTC: "2026-03-01T09:30:00Z".
  std::string video;
  std::string outcome;  ///< "ok", "warned", "failed" (a clip that fails its checks) or "rejected".
  std::string reason;
  std::string clip;
  std::string review;
  std::string original;  ///< Where the video is kept.

  bool operator==(const LedgerRow&) const = default;
};

/// The ledger's name in a drop folder.
inline constexpr std::string_view ledger_name = "ledger.tsv";

/// Adds one line, and the heading if the file is new. No cell can be taken for a formula.
void append_to_ledger(const Path& ledger, const LedgerRow& row);

/// No rows if there is no file. One that is no ledger is an Error.
std::vector<LedgerRow> read_ledger(const Path& ledger);

/// A file as a ledger names it, and back.
std::string ledger_cell(const Path& ledger, const Path& file);
Path ledger_file(const Path& ledger, std::string_view cell);

/// The present, for `LedgerRow::time`.
std::string ledger_time();

}  // namespace ossa
