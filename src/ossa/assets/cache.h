#pragma once

#include <map>
#include <memory>

#include "ossa/assets/asset.h"

namespace ossa {

// Each asset is one stored zip archive in the cache folder, named for its version and format. It
// appears by a rename and never changes, so killed and concurrent fetches need no lock.

/// `OSSA_CACHE`, or else "ossa" in the user's cache folder. It need not exist.
Path asset_cache_folder();
Path asset_path(const Asset& asset, const Path& cache);

enum class AssetState { missing, damaged, present };

/// Reads the whole file, to check it.
AssetState asset_state(const Asset& asset, const Path& cache);

/// Checks the download against its pinned hash, and only then builds the asset's parts.
std::vector<ZipMember> build_asset(const Asset& asset, std::string_view download);
void store_asset(const Asset& asset, std::span<const ZipMember> parts, const Path& cache);

struct LoadedAsset {
  std::shared_ptr<const std::string> archive;
  std::map<std::string, std::string_view> parts;  ///< As `Asset::build` gave them; in `archive`.
};

/// A missing or damaged asset is an Error that names the command which fetches it.
LoadedAsset load_asset(const Asset& asset, const Path& cache);

/// "ossa assets fetch anny".
std::string fetch_command(const Asset& asset);

}  // namespace ossa
