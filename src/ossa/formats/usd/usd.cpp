#include "ossa/formats/usd/usd.h"

#include <cstring>

#include "ossa/base/bytes.h"
#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

/// OpenUSD reads an archive from its front, and would not notice that its end is missing.
void check_archive(std::string_view bytes) {
  constexpr std::size_t end_record_bytes = 22;
  constexpr std::size_t entry_bytes = 46;
  const auto u16 = [&](std::size_t at) { return load_number<std::uint16_t>(&bytes[at]); };
  const auto u32 = [&](std::size_t at) { return load_number<std::uint32_t>(&bytes[at]); };
  const std::size_t end = bytes.rfind("PK\5\6");
  if (end == std::string_view::npos || bytes.size() - end < end_record_bytes) {
    fail("is cut off: the archive has no end");
  }
  std::size_t at = u32(end + 16);
  for (int left = u16(end + 10); left > 0; --left) {
    if (at + entry_bytes > end || bytes.substr(at, 4) != "PK\1\2" || u32(at + 24) != u32(at + 20) ||
        u16(at + 10) != 0) {
      fail(
          "is a compressed or damaged archive, and USDZ allows no compression; unzip it and "
          "read the USD file inside");
    }
    if (std::uint64_t{u32(at + 42)} + u32(at + 20) > end) {
      fail("is damaged: it lists a file that is larger than itself");
    }
    at += entry_bytes + u16(at + 28) + u16(at + 30) + u16(at + 32);
  }
}

std::string_view format_of(std::string_view bytes) {
  if (bytes.starts_with("PK\3\4")) return "USDZ";
  if (bytes.starts_with("PXR-USDC")) return "USDC";
  if (bytes.starts_with("#usda")) return "USDA";
  if (decode_text(bytes.substr(0, 16)).starts_with("#usda")) {
    fail("begins with a byte-order mark, which OpenUSD refuses; save it as plain UTF-8");
  }
  fail("is not a USD file, which begins \"#usda\" or \"PXR-USDC\", or is a zip archive");
}

/// Far above what real files need; references can make a small one expand without end.
std::chrono::seconds time_to_read(std::size_t file_bytes) {
  return std::chrono::seconds(30 + (file_bytes >> 19));
}

usd::Reply ask_helper(const usd::Request& request, const ProcessOptions& options) {
  const Path helper = program_beside_this("ossa-usd");
  if (!is_regular_file(helper)) {
    fail(
        "USD needs the helper program {}, which is not there; install Ossa again, or run `./x "
        "build`",
        to_string(helper));
  }
  const TemporaryFolder folder;
  write_file(folder / "request", encode(request));
  const ProcessResult result = run_process(helper, std::array{to_string(folder.path())}, options);
  if (result.end == ProcessResult::End::exited && result.code != 0) {
    fail("the USD helper {}: {}", describe_end(result), trim(result.errors));
  }
  if (!result.succeeded()) {
    fail("the USD helper {}{}", describe_end(result),
         request.to_write ? "" : "; the file is probably damaged, so export it again");
  }
  auto reply = usd::decode<usd::Reply>(read_file(folder / "reply"));
  if (!reply.error.empty()) fail("{}", reply.error);
  return reply;
}

}  // namespace

Scene read_usd(std::string_view bytes, const Path& path, const ReadOptions& options,
               Warnings& warnings) {
  const std::string_view format = format_of(bytes);
  if (format == "USDZ") check_archive(bytes);
  usd::Request request{to_string(absolute(path))};
  request.folders.push_back(to_string(absolute(path).parent_path()));
  request.folders.push_back(request.file);  // It may be a link to a file that is elsewhere.
  for (const Path& folder : options.allowed_folders) {
    request.folders.push_back(to_string(absolute(folder)));
  }
  usd::Reply reply = ask_helper(request, {time_to_read(bytes.size())});
  std::ranges::move(reply.warnings, std::back_inserter(warnings));

  if (options.up || options.facing || options.metres_per_unit) {
    warn(warnings,
         "USD states its units and axes, so it is read by those and not by --units, --up or "
         "--facing");
  }
  Scene scene = usd::to_scene(reply.stage, warnings);
  scene.origin.format = format;
  for (const std::string& file : reply.files_read) {
    if (!is_same_file(to_path(file), path)) scene.origin.files.push_back(to_path(file));
  }
  return scene;
}

std::vector<OutputFile> write_usd(const Scene& scene, const Path& path, const WriteOptions&,
                                  Warnings& warnings) {
  const bool packaged = extension_of(path) == ".usdz";
  // Brackets, @ and < mean something in an asset path, so the file's name is not used as it is.
  std::string stem = to_string(path.stem());
  std::ranges::replace_if(stem, [](char c) { return std::strchr("[]@<>`:\\", c) != nullptr; }, '_');
  const std::string prefix = packaged ? "textures/" : fmt::format("./{}_textures/", stem);

  const TemporaryFolder folder;
  const Path written = folder / ("layer" + extension_of(path));
  usd::Request request{to_string(written), usd::to_stage(scene, prefix, warnings)};
  std::vector<OutputFile> files{{path}};
  if (!packaged) {
    for (auto& [name, bytes] : std::exchange(request.to_write->assets, {})) {
      files.push_back({path.parent_path() / to_path(name).lexically_normal(), std::move(bytes)});
    }
  }
  ask_helper(request, {});
  files.front().bytes = read_file(written);
  return files;
}

}  // namespace ossa
