#pragma once

#include <optional>

#include "ossa/assets/asset.h"

namespace ossa {

/// A program, and the arguments that come before any others.
using Launcher = std::vector<std::string>;

/// A registry's ordinary client. Ossa opens no connection and knows no host, so the user's own
/// mirror, proxy and login settings apply.
struct PackageClient {
  std::string name;
  std::vector<Launcher> launchers;  ///< Ways to start it, best first.
  /// Arguments that save the package's one file in an empty folder, and run none of its code.
  std::vector<std::string> (*save_arguments)(const PinnedPackage& package, const Path& folder);
  /// The line of its error output that says what went wrong.
  std::string_view (*cause)(std::string_view errors);
};

const PackageClient& pip_client();
const PackageClient& npm_client();

struct FoundProgram {
  Launcher launcher;
  std::string version;  ///< The first line that it printed.
};

/// The first of the launchers that succeeds with `version_flag`.
std::optional<FoundProgram> find_program(std::span<const Launcher> launchers,
                                         const std::string& version_flag = "--version");

/// The package's file, not yet checked against its hash.
std::string download_package(const PinnedPackage& package);

}  // namespace ossa
