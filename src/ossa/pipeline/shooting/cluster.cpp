#include "ossa/pipeline/shooting/cluster.h"

#include <cstdlib>

#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "ossa/formats/gltf/json.h"
#include "ossa/rig/prediction/predictor.h"

namespace ossa {
namespace {

using gltf::Json;

/// The program carries its driver, so that any Python with Dask will do.
constexpr std::string_view driver_source =
#include "cluster_driver.inc"
    ;

/// The first Python that has Dask.
Path find_python() {
  const char* chosen = std::getenv("OSSA_PYTHON");
  const std::array<std::string, 2> probe{
      "-c", "import importlib.util as u, sys; sys.exit(u.find_spec('distributed') is None)"};
  std::vector<Path> candidates{"python3", "python"};
  if (chosen != nullptr && *chosen != '\0') candidates = {to_path(chosen)};
  for (const Path& python : candidates) {
    try {
      if (run_process(python, probe).succeeded()) return python;
    } catch (const Error&) {
      continue;  // It is not installed.
    }
  }
  fail(
      "--scheduler needs a Python with Dask, and {} has none; run `pip install distributed`, or "
      "set OSSA_PYTHON to the Python of the cluster",
      to_string(candidates.front()));
}

}  // namespace

void run_on_cluster(const ClusterOptions& options,
                    std::span<const std::vector<std::string>> commands,
                    const std::function<void(const ClusterEvent&)>& on_event) {
  if (commands.empty()) return;
  Json job = gltf::object({{"scheduler", options.scheduler}, {"retries", options.retries}});
  for (const auto& words : commands)
    job.at("commands").push(Json::Array(words.begin(), words.end()));
  const TemporaryFolder folder;
  write_file(folder / "cluster.py", std::string(driver_source));
  write_file(folder / "job.json", job.dump());

  std::string unread;
  const auto take_lines = [&](std::string_view piece) {
    unread += piece;
    for (std::size_t end = 0; (end = unread.find('\n')) != unread.npos; unread.erase(0, end + 1)) {
      if (!unread.starts_with('{')) continue;
      const Json event = Json::parse(unread.substr(0, end));
      on_event({static_cast<std::size_t>(event["command"].as_index("command", commands.size())),
                event.text("error"), event.get("final", true)});
    }
  };
  const ProcessResult result = run_process(
      find_python(), std::array{to_string(folder / "cluster.py"), to_string(folder / "job.json")},
      {.on_output = take_lines});
  if (!result.succeeded()) {
    fail("{}: Dask's client {}{}; finished shards are kept, so run again when the scheduler is up",
         options.scheduler, describe_end(result), last_words(result.errors));
  }
}

}  // namespace ossa
