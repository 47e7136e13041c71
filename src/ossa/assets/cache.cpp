#include "ossa/assets/cache.h"

#include <cstdlib>

#include "ossa/base/error.h"
#include "ossa/base/home.h"
#include "ossa/base/sha256.h"
#include "ossa/base/staged_file.h"

namespace ossa {
namespace {

namespace fs = std::filesystem;

Path path_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? Path() : Path(value);
}

Path user_cache_folder() {
#ifdef _WIN32
  return path_variable("LOCALAPPDATA");
#else
  if (Path chosen = path_variable("XDG_CACHE_HOME"); chosen.is_absolute()) return chosen;
  const Path home = home_folder();
#ifdef __APPLE__
  return home.empty() ? home : home / "Library" / "Caches";
#else
  return home.empty() ? home : home / ".cache";
#endif
#endif
}

LoadedAsset read_parts(const Path& path) {
  LoadedAsset loaded{std::make_shared<const std::string>(read_file(path))};
  for (const ZipEntry& entry : list_zip(*loaded.archive))
    loaded.parts[entry.name] = view_stored(entry);
  if (loaded.parts.empty()) fail("is empty");
  return loaded;
}

}  // namespace

Path asset_cache_folder() {
  if (Path chosen = path_variable("OSSA_CACHE"); !chosen.empty()) return chosen;
  const Path base = user_cache_folder();
  if (base.empty()) fail("there is no home folder to keep assets in; set OSSA_CACHE to a folder");
  return base / "ossa";
}

Path asset_path(const Asset& asset, const Path& cache) {
  return cache / fmt::format("{}-{}-v{}.zip", asset.name, asset.package.version, asset.format);
}

AssetState asset_state(const Asset& asset, const Path& cache) {
  const Path path = asset_path(asset, cache);
  if (std::error_code unseen; !fs::exists(path, unseen)) return AssetState::missing;
  try {
    read_parts(path);
    return AssetState::present;
  } catch (const Error&) {
    return AssetState::damaged;
  }
}

std::vector<ZipMember> build_asset(const Asset& asset, std::string_view download) {
  const PinnedPackage& package = asset.package;
  if (const std::string hash = sha256(download); hash != package.sha256) {
    fail("is not the package {} {}: its SHA-256 is {}, not {}; download that version again",
         package.name, package.version, hash, package.sha256);
  }
  return asset.build(download);
}

void store_asset(const Asset& asset, std::span<const ZipMember> parts, const Path& cache) {
  remove_abandoned_files(cache);
  try {
    write_file(asset_path(asset, cache), write_zip(parts, ZipPacking::stored));
  } catch (const Error& error) {
    fail("{}; set OSSA_CACHE to a folder that you can write in", error.what());
  }
}

LoadedAsset load_asset(const Asset& asset, const Path& cache) {
  const Path path = asset_path(asset, cache);
  try {
    return read_parts(path);
  } catch (const Error&) {
    std::error_code unseen;
    fail("the asset {} is {} in {}; run: {}", asset.name,
         fs::exists(path, unseen) ? "damaged or unreadable" : "not", to_string(cache),
         fetch_command(asset));
  }
}

std::string fetch_command(const Asset& asset) { return "ossa assets fetch " + asset.name; }

}  // namespace ossa
