#include "ossa/assets/cache.h"

#include <thread>

#include "ossa/assets/download.h"
#include "ossa/base/sha256.h"
#include "ossa/base/temporary.h"
#include "ossa/pipeline/assets.h"
#include "ossa/pipeline/fetch.h"
#include "support/expect.h"

namespace ossa {
namespace {

namespace fs = std::filesystem;

/// CMake stands in for a registry's client. It copies the file that the package is named after.
const PackageClient copier{"cmake",
                           {{"ossa-no-such-program"}, {"cmake"}},
                           [](const PinnedPackage& package, const Path& folder) {
                             return std::vector<std::string>{"-E", "copy", package.name,
                                                             to_string(folder)};
                           }};

class AssetCache : public testing::Test {
 protected:
  AssetCache() { write_file(package, "content"); }

  TemporaryFolder folder;
  Path cache = folder / "new/cache";
  Path package = folder / "package";
  Asset asset{.name = "thing",
              .package = {&copier, to_string(package), "1.0", sha256("content")},
              .build = [](std::string_view bytes) {
                return std::vector<ZipMember>{{"part", fmt::format("built from {}", bytes)}};
              }};
};

TEST_F(AssetCache, AFileIsBuiltOnceAndThenLoaded) {
  EXPECT_THAT(error_of([&] { load_asset(asset, cache); }),
              HasSubstr("run: ossa assets fetch thing"));
  EXPECT_TRUE(fetch_asset(asset, cache, package));
  EXPECT_EQ(load_asset(asset, cache).parts.at("part"), "built from content");
  EXPECT_FALSE(fetch_asset(asset, cache));
  ++asset.format;
  EXPECT_EQ(asset_state(asset, cache), AssetState::missing);
}

TEST_F(AssetCache, TheFirstClientThatStartsDownloads) {
  if (!find_program(copier.launchers)) GTEST_SKIP() << "CMake is not on PATH";
  EXPECT_TRUE(fetch_asset(asset, cache));
  EXPECT_EQ(asset_state(asset, cache), AssetState::present);
}

TEST_F(AssetCache, OtherBytesAreRefusedAndTheCacheIsKept) {
  fetch_asset(asset, cache, package);
  write_file(package, "Content");
  EXPECT_THAT(error_of([&] { fetch_asset(asset, cache, package); }), HasSubstr(sha256("Content")));
  EXPECT_EQ(load_asset(asset, cache).parts.at("part"), "built from content");
}

TEST_F(AssetCache, AChangedByteIsNoticed) {
  fetch_asset(asset, cache, package);
  std::string bytes = read_file(asset_path(asset, cache));
  bytes[bytes.find("built")] = 'B';
  write_file(asset_path(asset, cache), bytes);
  EXPECT_EQ(asset_state(asset, cache), AssetState::damaged);
  EXPECT_THAT(error_of([&] { load_asset(asset, cache); }), HasSubstr("is damaged"));
}

TEST_F(AssetCache, FetchesAtOnceLeaveOneWholeFile) {
  std::vector<std::thread> fetches(8);
  for (std::thread& fetch : fetches) {
    fetch = std::thread([&] {
      fetch_asset(asset, cache, package);
      EXPECT_EQ(asset_state(asset, cache), AssetState::present);
    });
  }
  for (std::thread& fetch : fetches) fetch.join();
  EXPECT_EQ(std::distance(fs::directory_iterator(cache), {}), 1);
}

TEST_F(AssetCache, OnlyWhatAKilledFetchLeftIsSweptAway) {
  for (const char* name : {".ossa-old.part", "notes.part"}) {
    write_file(cache / name, "");
    fs::last_write_time(cache / name, fs::file_time_type::clock::now() - std::chrono::hours(1));
  }
  write_file(cache / ".ossa-running.part", "");
  fetch_asset(asset, cache, package);
  EXPECT_FALSE(fs::exists(cache / ".ossa-old.part"));
  EXPECT_TRUE(fs::exists(cache / ".ossa-running.part"));
  EXPECT_TRUE(fs::exists(cache / "notes.part"));
}

}  // namespace
}  // namespace ossa
