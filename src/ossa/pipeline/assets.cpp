#include "ossa/pipeline/assets.h"

#include "ossa/assets/download.h"
#include "ossa/base/error.h"
#include "ossa/base/process.h"
#include "ossa/base/terminal.h"
#include "ossa/base/text.h"
#include "ossa/body/anny/asset.h"
#include "ossa/mocap/vision/models.h"
#include "ossa/mocap/vision/network.h"

namespace ossa {
namespace {

ToolStatus program_status(std::string name, std::string needed_for,
                          std::span<const Launcher> launchers, const std::string& version_flag) {
  const std::optional<FoundProgram> found = find_program(launchers, version_flag);
  std::string detail = found ? found->version.substr(0, found->version.find(" Copyright"))
                             : fmt::format("install {} and put it on PATH", name);
  return {std::move(name), std::move(needed_for), found.has_value(), std::move(detail)};
}

/// With no arguments the helper only prints its usage, which shows that its libraries load.
ToolStatus usd_helper_status() {
  ToolStatus status{"ossa-usd", "USD files"};
  const Path helper = program_beside_this(status.name);
  try {
    const ProcessResult result = run_process(helper, {}, {std::chrono::seconds(30)});
    status.present = result.end == ProcessResult::End::exited && result.code == 2;
    status.detail = status.present ? to_string(helper)
                                   : fmt::format("{} {}; `./x build` builds it again",
                                                 to_string(helper), describe_end(result));
  } catch (const Error&) {
    status.detail = fmt::format("`./x build` builds {}", to_string(helper));
  }
  return status;
}

/// Present if `describe` does not throw.
ToolStatus tried_status(std::string name, std::string needed_for, std::string (*describe)()) {
  ToolStatus status{std::move(name), std::move(needed_for)};
  try {
    status.detail = describe();
    status.present = true;
  } catch (const Error& error) {
    status.detail = error.what();
  }
  return status;
}

}  // namespace

std::span<const Asset* const> all_assets() {
  static const Asset* const assets[] = {&anny::asset(), &mocap::pose_asset()};
  return assets;
}

const Asset& asset_named(std::string_view name) {
  std::vector<std::string> known;
  for (const Asset* asset : all_assets()) {
    if (asset->name == name) return *asset;
    known.push_back(asset->name);
  }
  fail("\"{}\" is not an asset; the assets are {}", name, join(known));
}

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

std::vector<ToolStatus> find_tools() {
  const Launcher ffmpeg{"ffmpeg"};
  return {program_status("ffmpeg", "video", {&ffmpeg, 1}, "-version"),
          usd_helper_status(),
          program_status("pip", "fetching anny", pip_client().launchers, "--version"),
          program_status("npm", "fetching pose", npm_client().launchers, "--version"),
          tried_status("openvino", "motion capture", mocap::runtime_version),
          tried_status("models", "motion capture", mocap::test_models)};
}

}  // namespace ossa
