#pragma once

#include <optional>

#include "ossa/pipeline/capture/ledger.h"

namespace ossa {

/// What a drop folder's watcher is in the middle of, kept on disk so that the next one can finish
/// it. It is written when a video is taken up, and again when its outcome is known.
struct Journal {
  Path video;  ///< Its name in the folder.
  Path clip;   ///< The name that its clip has been given, among the clips.
  Path kept;   ///< Where the video goes, from the folder; empty until the outcome is known.
  std::size_t ledger_rows = 0;  ///< How many the ledger had before this one.
  LedgerRow row;
};

void write_journal(const Path& folder, const Journal& journal);
std::optional<Journal> read_journal(const Path& folder);
void remove_journal(const Path& folder);

}  // namespace ossa
