#include "ossa/pipeline/assets.h"

#include "ossa/assets/download.h"
#include "ossa/base/error.h"
#include "ossa/base/process.h"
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
  constexpr std::string_view remedy = "install Ossa again, or run `./x build`";
  ToolStatus status{"ossa-usd", "USD files"};
  const Path helper = program_beside_this(status.name);
  try {
    const ProcessResult result = run_process(helper, {}, {std::chrono::seconds(30)});
    status.present = result.end == ProcessResult::End::exited && result.code == 2;
    status.detail = status.present
                        ? to_string(helper)
                        : fmt::format("{} {}; {}", to_string(helper), describe_end(result), remedy);
  } catch (const Error&) {
    status.detail = fmt::format("{} is not there; {}", to_string(helper), remedy);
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
