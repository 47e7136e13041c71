#include "ossa/pipeline/game_ready.h"

#include "ossa/base/parse.h"
#include "ossa/base/split.h"
#include "ossa/base/text.h"
#include "ossa/formats/io.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/rig/sockets.h"

namespace ossa {
namespace {

constexpr std::size_t most_levels = 8;

std::string shortfall(std::size_t wanted, const LodReport& report) {
  return fmt::format(
      "{} triangles are left, not {}: fewer would open its seams or lose its shape; ask for more, "
      "or merge its UV islands",
      report.triangles, wanted);
}

}  // namespace

std::vector<float> parse_lods(std::string_view text) {
  std::vector<float> shares;
  for (const std::string_view item : split_list(text)) {
    const float share = parse_number(item, 0.001f, 1);
    if (share >= (shares.empty() ? 1 : shares.back()) || shares.size() == most_levels) {
      fail("give up to {} shares below 1, each less than the last, such as 0.5,0.25", most_levels);
    }
    shares.push_back(share);
  }
  return shares;
}

GameReadyReport make_game_ready(Scene& scene, const GameReadyOptions& options) {
  GameReadyReport report;
  if (options.sockets) add_sockets(scene, require_humanoid(scene, {}));
  if (!options.max_triangles) return report;
  const LodReport cut = simplify_meshes(scene, *options.max_triangles);
  report.levels.push_back({{}, cut});
  if (cut.triangles > *options.max_triangles) {
    report.failures.push_back("--max-triangles: " + shortfall(*options.max_triangles, cut));
  }
  return report;
}

std::vector<OutputFile> encode_lods(const Scene& scene, const GameReadyOptions& options,
                                    const Path& path, const WriteOptions& write,
                                    GameReadyReport& report, Warnings& warnings) {
  if (options.lods.empty()) return {};
  const std::size_t full = triangle_count(scene);
  if (full == 0) fail("--lod: there is no mesh to simplify; leave the flag out");
  Warnings repeated;  // What the format cannot hold is said of the result itself.
  const std::vector<OutputFile> shared = extension_of(path) == ".glb"
                                             ? std::vector<OutputFile>()
                                             : encode_scene(scene, path, write, repeated);
  std::vector<OutputFile> files;
  for (std::size_t level = 1; level <= options.lods.size(); ++level) {
    Path beside = path.parent_path() / path.stem();
    beside += to_path(fmt::format("_lod{}", level));
    beside += path.extension();
    Scene simpler = scene;
    const std::size_t wanted = std::max(1L, std::lround(options.lods[level - 1] * full));
    const LodReport cut = simplify_meshes(simpler, wanted);
    if (cut.triangles > wanted) warn(warnings, "{}: {}", to_string(beside), shortfall(wanted, cut));
    report.levels.push_back({beside, cut});
    for (OutputFile& file : encode_scene(simpler, beside, write, repeated)) {
      // Textures beside the result serve every level.
      if (std::ranges::count(shared, file.path, &OutputFile::path) > 0) continue;
      files.push_back(std::move(file));
    }
  }
  return files;
}

}  // namespace ossa
