#include "ossa/corpus/shards/bundle.h"

#include <cerrno>
#include <fstream>
#include <random>

#include "ossa/base/error.h"
#include "ossa/base/sha256.h"
#include "ossa/base/text.h"
#include "ossa/formats/gltf/json.h"

namespace ossa::corpus {
namespace {

namespace fs = std::filesystem;
using gltf::Json;

constexpr int manifest_version = 1;
constexpr std::string_view draft_extension = ".draft";

/// ".NAME.1f2e3d4c.draft" beside the folder NAME.
Path draft_path(const Path& folder) {
  return folder.parent_path() / to_path(fmt::format(".{}.{:08x}{}", to_string(folder.filename()),
                                                    std::random_device()(), draft_extension));
}

void remove_quietly(const Path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

/// They have stamps of their own, and may have cost far more than the files round them.
void move_inner_bundles(const Path& from, const Path& to) {
  std::error_code unseen;
  for (const fs::directory_entry& entry : fs::directory_iterator(from, unseen)) {
    if (entry.is_directory(unseen)) fs::rename(entry.path(), to / entry.path().filename(), unseen);
  }
}

}  // namespace

std::string Bundle::read(std::string_view name) const {
  const Path path = folder / to_path(name);
  return with_context(to_string(path), [&] {
    const auto entry = files.find(name);
    if (entry == files.end()) fail("is not in the manifest");
    std::string bytes = read_file(path);
    if (sha256(bytes) != entry->second.sha256) fail("has changed since it was written");
    return bytes;
  });
}

Bundle open_bundle(const Path& folder) {
  const Path path = folder / manifest_name;
  return with_context(to_string(path), [&] {
    const Json manifest = Json::parse(read_file(path));
    if (manifest.get("version", 0) != manifest_version) {
      fail("is not a manifest of version {}", manifest_version);
    }
    Bundle bundle{folder, manifest.text("stamp")};
    for (const auto& [name, entry] : manifest["files"].members()) {
      if (to_path(name).has_parent_path()) fail("\"{}\" is not a file of this folder", name);
      bundle.files[name] = {entry.get("bytes", std::size_t{0}), entry.text("sha256")};
    }
    if (bundle.files.empty()) fail("lists no files");
    return bundle;
  });
}

BundleState bundle_state(const Path& folder, std::string_view stamp) {
  std::error_code unseen;
  if (!fs::exists(folder, unseen)) return BundleState::missing;
  try {
    const Bundle bundle = open_bundle(folder);
    if (bundle.stamp != stamp) return BundleState::foreign;
    for (const auto& [name, entry] : bundle.files) {
      if (fs::file_size(folder / to_path(name), unseen) != entry.bytes) return BundleState::broken;
    }
    return BundleState::whole;
  } catch (const Error&) {
    return BundleState::broken;
  }
}

BundleDraft::BundleDraft(Path folder, std::string stamp)
    : bundle_{std::move(folder), std::move(stamp)}, draft_(draft_path(bundle_.folder)) {
  std::error_code error;
  fs::create_directories(draft_, error);
  if (error) fail("{}: cannot be made: {}", to_string(bundle_.folder), lower_case(error.message()));
}

BundleDraft::~BundleDraft() { remove_quietly(draft_); }

void BundleDraft::write(std::string_view name, std::string_view bytes) const {
  std::ofstream file(draft_ / to_path(name), std::ios::binary);
  file << bytes;
  file.close();
  if (file) return;
  const std::string cause = lower_case(std::generic_category().message(errno));
  // A process that finished first sweeps our draft away, and then nothing is lost.
  if (bundle_state(bundle_.folder, bundle_.stamp) == BundleState::whole) return;
  fail("{}: cannot be written: {}", to_string(bundle_.folder / to_path(name)), cause);
}

void BundleDraft::add(const std::string& name, std::string_view bytes) {
  write(name, bytes);
  BundleEntry entry{bytes.size(), sha256(bytes)};
  const std::scoped_lock guard(lock_);
  bundle_.files[name] = std::move(entry);
}

std::uint64_t BundleDraft::publish() {
  Json::Object files;
  std::uint64_t total = 0;
  for (const auto& [name, entry] : bundle_.files) {
    files.push_back({name, gltf::object({{"bytes", entry.bytes}, {"sha256", entry.sha256}})});
    total += entry.bytes;
  }
  write(manifest_name,
        gltf::object({{"version", manifest_version}, {"stamp", bundle_.stamp}, {"files", files}})
                .dump() +
            '\n');

  const BundleState earlier = bundle_state(bundle_.folder, bundle_.stamp);
  if (earlier == BundleState::whole) return total;
  std::error_code error;
  const Path aside = draft_path(bundle_.folder);
  if (earlier != BundleState::missing) fs::rename(bundle_.folder, aside, error);
  fs::rename(draft_, bundle_.folder, error);
  if (earlier == BundleState::broken) move_inner_bundles(aside, bundle_.folder);
  remove_quietly(aside);
  if (error && bundle_state(bundle_.folder, bundle_.stamp) != BundleState::whole) {
    fail("{}: cannot be written: {}", to_string(bundle_.folder), lower_case(error.message()));
  }
  return total;
}

void sweep_drafts(const Path& parent, std::string_view stamp) {
  std::error_code unseen;
  for (fs::directory_iterator entry(parent, unseen), end; entry != end; entry.increment(unseen)) {
    const Path& path = entry->path();
    const std::string hidden = to_string(path.stem().stem());
    if (path.extension() == draft_extension && hidden.starts_with('.') &&
        bundle_state(parent / to_path(hidden.substr(1)), stamp) == BundleState::whole) {
      remove_quietly(path);
    }
  }
}

}  // namespace ossa::corpus
