#pragma once

#include <map>
#include <mutex>

#include "ossa/base/file.h"

// A bundle is a folder that appears whole or not at all, with a manifest of its files' hashes and a
// stamp of what made them. Shards are bundles, and so is what a user's model makes of one.
namespace ossa::corpus {

struct BundleEntry {
  std::size_t bytes = 0;
  std::string sha256;
};

struct Bundle {
  Path folder;
  std::string stamp;
  std::map<std::string, BundleEntry, std::less<>> files;  ///< By name.

  /// A file that is not as the manifest says is an Error that names it.
  std::string read(std::string_view name) const;
};

inline constexpr std::string_view manifest_name = "manifest.json";

/// A manifest that is missing or damaged is an Error.
Bundle open_bundle(const Path& folder);

/// `broken` lacks its manifest or a file, or has one of the wrong size. `foreign` has another
/// stamp.
enum class BundleState { missing, broken, foreign, whole };
BundleState bundle_state(const Path& folder, std::string_view stamp);

/// A bundle under a hidden name beside its final one, which is removed unless it is published.
/// Several processes may draft the same bundle at once: the first to finish wins.
class BundleDraft {
 public:
  BundleDraft(Path folder, std::string stamp);
  BundleDraft(const BundleDraft&) = delete;
  BundleDraft& operator=(const BundleDraft&) = delete;
  ~BundleDraft();

  /// May be called from any thread.
  void add(const std::string& name, std::string_view bytes);
  /// Takes the place of any bundle that is not whole. Returns the bytes of its files.
  std::uint64_t publish();

 private:
  void write(std::string_view name, std::string_view bytes) const;

  Bundle bundle_;
  Path draft_;
  std::mutex lock_;
};

/// Removes the drafts in a folder that killed processes left, of bundles that have since been made.
void sweep_drafts(const Path& parent, std::string_view stamp);

}  // namespace ossa::corpus
