#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/base/file.h"
#include "ossa/base/zip.h"

namespace ossa {

struct PackageClient;

/// One exact file of a package registry.
struct PinnedPackage {
  const PackageClient* client = nullptr;
  std::string name;
  std::string version;
  std::string sha256;
  std::uint64_t bytes = 0;
};

/// Third-party data that Ossa uses but does not ship.
struct Asset {
  std::string name;
  std::string summary;
  std::string licence;
  std::string credit;
  PinnedPackage package;
  /// Turns the package's file into the parts that the cache keeps.
  std::vector<ZipMember> (*build)(std::string_view download) = nullptr;
  /// Raised whenever `build` gives other parts, so that no older cache is read.
  int format = 1;
};

}  // namespace ossa
