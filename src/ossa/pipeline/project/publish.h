#pragma once

#include <span>

#include "ossa/pipeline/project/records.h"

namespace ossa::projects {

/// The output folder. It holds a hidden ledger of what each project wrote there, by which a build
/// tells its own files from the user's. Paths given to it are relative to it.
class OutputFolder {
 public:
  OutputFolder(Path folder, std::string_view ledger_name);

  /// To be written in place of whatever is there.
  void add(OutputFile file);

  struct Icon {
    std::string bytes;         ///< Those that the folder will hold.
    bool is_painted = false;   ///< Not what any build drew.
    bool is_outdated = false;  ///< Its item has changed since it was painted.
  };

  /// To be written unless the user has painted it. `item` is a digest of what it shows.
  Icon add_icon(OutputFile drawn, const std::string& item);

  struct Published {
    std::vector<Path> written;
    std::vector<Path> removed;
  };

  /// Writes what differs from the folder's content, all of it or none, and over none of `inputs`.
  /// Removes what an earlier build wrote and this one has not, unless the user has changed it.
  Published publish(std::span<const Path> inputs);

 private:
  Path folder_;
  Path ledger_path_;
  Ledger before_;
  Ledger after_;
  std::vector<OutputFile> changed_;
};

}  // namespace ossa::projects
