#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ossa/formats/format.h"
#include "ossa/rig/lod.h"

namespace ossa {

struct GameReadyOptions {
  bool sockets = false;
  std::optional<std::size_t> max_triangles;
  std::vector<float> lods;  ///< Shares of the result's triangles, descending.
};

/// "0.5,0.25".
std::vector<float> parse_lods(std::string_view text);

struct LodLevel {
  Path path;  ///< Empty for the result itself, under `max_triangles`.
  LodReport report;
};

struct GameReadyReport {
  std::vector<LodLevel> levels;
  std::vector<std::string> failures;  ///< A triangle limit that could not be met.
};

/// Adds the sockets, which are placed on the full mesh, and then applies the triangle limit.
GameReadyReport make_game_ready(Scene& scene, const GameReadyOptions& options);

/// The files for `options.lods`: "hero_lod1.glb", "hero_lod2.glb" and so on beside `path`. Each is
/// the whole scene with fewer triangles. Give them to `save_scene` as companions.
std::vector<OutputFile> encode_lods(const Scene& scene, const GameReadyOptions& options,
                                    const Path& path, const WriteOptions& write,
                                    GameReadyReport& report, Warnings& warnings);

}  // namespace ossa
