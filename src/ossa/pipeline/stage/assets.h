#pragma once

#include <map>

#include "ossa/pipeline/project/table.h"
#include "ossa/pipeline/stage/job.h"

namespace ossa::staging {

using projects::Table;

/// Beside a packaged scene, with the hash of each of its files.
inline constexpr std::string_view manifest_name = "manifest.json";

/// A place where a TOML file names another file.
struct Mention {
  Path by;
  std::string name;  ///< As it is written there.
  Path path;
};

/// Every file that a scene needs, with what is said of each. Faults are gathered rather than
/// thrown, so that one run names them all.
class Assets {
 public:
  /// Reads and lists a TOML file. Unlike the others, it must be there at once.
  std::string open(const Path& path, std::string kind);
  /// Lists the file that `key` names in the TOML file `by`, and returns the name by which to load
  /// it: empty if there is no such key, and unchanged for a built-in part.
  std::string name(Table& table, std::string_view key, const Path& by, const std::string& kind);
  /// Lists the buffers and textures that came with a file.
  void add_side_files(const Scene& scene, const std::string& kind);
  /// Takes hashes and licences from a file's [assets."NAME"] tables.
  void read_statements(Table& file, const Path& by);
  void state(SceneAsset stated);

  /// Throws one Error for all files that are missing or whose hash is not the stated one.
  void verify() const;

  /// In the order in which they were met, with the statements applied.
  std::vector<SceneAsset> list() const;
  const std::vector<Mention>& mentions() const { return mentions_; }
  /// For each side file, the file that brought it.
  const std::map<Path, Path>& owners() const { return owners_; }

 private:
  std::string add(const Path& path, std::string kind);

  std::vector<SceneAsset> files_;
  std::vector<SceneAsset> statements_;
  std::vector<Mention> mentions_;
  std::map<Path, Path> owners_;
  std::vector<std::string> faults_;
};

/// The files of a package that plays wherever it is unpacked, by their paths within it.
std::vector<OutputFile> package_files(const Assets& assets, Warnings& warnings);

}  // namespace ossa::staging
