#pragma once

#include <functional>

#include "ossa/pipeline/capture/job.h"

namespace ossa {

struct WatchJob {
  Path folder;
  /// What is done with each file. Its `save.path` is the folder for the clips, and its ledger by
  /// default lies in the drop folder.
  CaptureJob take;
  std::string extension = ".glb";  ///< Of the clips.
  float settle_s = 3;              ///< A file that has not changed for so long has arrived.
  bool once = false;               ///< Return when the folder is empty.
  std::function<void(const LedgerRow&)> on_outcome;
};

struct WatchReport {
  Path ledger;
  std::vector<LedgerRow> rows;  ///< Those that this call added.
  std::vector<Path> written;
};

/// `ossa watch`: captures each file that arrives, and moves it to done/ or rejected/. An Error is
/// a fault of the machine or the options, and leaves the file in the queue. After a kill, the next
/// call gives each file one clip and one row. Several may watch one folder.
WatchReport watch_folder(const WatchJob& job);

}  // namespace ossa
