#include "ossa/assets/download.h"

#include "ossa/base/error.h"
#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

ProcessResult launch(const Launcher& launcher, std::vector<std::string> arguments,
                     const ProcessOptions& options = {}) {
  arguments.insert(arguments.begin(), launcher.begin() + 1, launcher.end());
  return run_process(to_path(launcher.front()), arguments, options);
}

std::string_view first_line(std::string_view text) {
  text = trim(text);
  return trim(text.substr(0, text.find('\n')));
}

std::string_view last_line(std::string_view text) {
  text = trim(text);
  return text.substr(text.rfind('\n') + 1);
}

std::vector<std::string> pip_arguments(const PinnedPackage& package, const Path& folder) {
  // Only a wheel's data is read, so the Python that it asks for does not matter.
  return {"download",
          "--no-deps",
          "--only-binary=:all:",
          "--ignore-requires-python",
          "--no-input",
          "--disable-pip-version-check",
          "--dest",
          to_string(folder),
          package.name + "==" + package.version};
}

std::vector<std::string> npm_arguments(const PinnedPackage& package, const Path& folder) {
  return {"pack",
          "--ignore-scripts",
          "--loglevel=error",
          "--pack-destination",
          to_string(folder),
          package.name + "@" + package.version};
}

}  // namespace

const PackageClient& pip_client() {
  static const PackageClient pip{"pip",
                                 {{"pip"},
                                  {"pip3"},
                                  {"python3", "-I", "-m", "pip"},
                                  {"python", "-I", "-m", "pip"},
                                  {"py", "-I", "-m", "pip"}},
                                 pip_arguments,
                                 last_line};
  return pip;
}

const PackageClient& npm_client() {
  static const PackageClient npm{"npm", {{"npm"}, {"npm.cmd"}}, npm_arguments, first_line};
  return npm;
}

std::optional<FoundProgram> find_program(std::span<const Launcher> launchers,
                                         const std::string& version_flag) {
  for (const Launcher& launcher : launchers) {
    try {
      const ProcessResult result = launch(launcher, {version_flag}, {std::chrono::seconds(30)});
      if (result.succeeded()) return {{launcher, valid_utf8(first_line(result.output))}};
    } catch (const Error&) {
      continue;  // Not installed under this name.
    }
  }
  return std::nullopt;
}

std::string download_package(const PinnedPackage& package) {
  const PackageClient& client = *package.client;
  const std::string by_hand = fmt::format(
      "get {} {} on another machine and give it with --from FILE", package.name, package.version);
  const std::optional<FoundProgram> program = find_program(client.launchers);
  if (!program) fail("{0} is not on PATH; install {0}, or {1}", client.name, by_hand);
  const TemporaryFolder folder;
  const ProcessResult result =
      launch(program->launcher, client.save_arguments(package, folder.path()));
  if (!result.succeeded()) {
    fail("{0} {1}: {2}; check the network and {0}'s settings, or {3}", client.name,
         describe_end(result), valid_utf8(client.cause(result.errors)), by_hand);
  }
  const std::vector<Path> files = files_below(folder.path());
  if (files.size() != 1) fail("{} saved {} files, not one; {}", client.name, files.size(), by_hand);
  return read_file(files.front());
}

}  // namespace ossa
