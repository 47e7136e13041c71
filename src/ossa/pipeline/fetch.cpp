#include "ossa/pipeline/fetch.h"

#include "ossa/assets/download.h"
#include "ossa/base/error.h"
#include "ossa/base/terminal.h"
#include "ossa/base/text.h"

namespace ossa {

bool fetch_asset(const Asset& asset, const Path& cache, const Path& file) {
  if (file.empty() && asset_state(asset, cache) == AssetState::present) return false;
  const std::string source = file.empty() ? "the download of " + asset.name : to_string(file);
  const std::vector<ZipMember> parts = with_context(source, [&] {
    return build_asset(asset, file.empty() ? download_package(asset.package) : read_file(file));
  });
  store_asset(asset, parts, cache);
  return true;
}

LoadedAsset require_asset(const Asset& asset) {
  const Path cache = asset_cache_folder();
  try {
    return load_asset(asset, cache);
  } catch (const Error&) {
    const PinnedPackage& package = asset.package;
    const std::string question = fmt::format(
        "This needs the asset {}. Licence: {}.\nDownload {:.0f} MB with {}, and keep it in {}?",
        asset.name, asset.licence, package.bytes / 1e6, package.client->name,
        printable(to_string(cache)));
    if (!user_agrees(question)) throw;
  }
  fetch_asset(asset, cache);
  return load_asset(asset, cache);
}

}  // namespace ossa
