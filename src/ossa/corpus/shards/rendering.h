#pragma once

#include <ranges>

#include "ossa/corpus/shoot/shot.h"
#include "ossa/media/codec.h"

namespace ossa::corpus {

struct RenderSettings {
  ShotOptions shot;
  ImageFormat color_format = ImageFormat::png;
  int shard_scenes = 0;  ///< 0 lets the plan's size decide.
};

/// One rung of a corpus on disk: `render/RUNG/render.json`, and a folder beside it for each shard.
/// A shard is a run of whole scenes, so which images it has depends on nothing but these fields.
struct Rendering {
  Path corpus;
  RenderSettings settings;
  std::string program;  ///< Ossa's version.
  std::string plan_digest;
  int scenes = 0;
  int images = 0;

  int shard_count() const {
    return (std::int64_t{scenes} + settings.shard_scenes - 1) / settings.shard_scenes;
  }
  std::ranges::iota_view<Id, Id> scenes_of(int shard) const {
    const Id first = shard * settings.shard_scenes;
    return {first, first + std::min(settings.shard_scenes, scenes - first)};
  }
  /// From the corpus's folder, with forward slashes.
  std::string shard_name(int shard) const;
  Path shard_folder(int shard) const { return corpus / to_path(shard_name(shard)); }
  Path folder() const;
  /// What each of its shards carries: a hash of all that decides their bytes.
  std::string stamp() const;
};

/// Writes nothing.
Rendering lay_out_rendering(const Path& corpus, const Plan& plan, RenderSettings settings);

/// Writes `render.json`. Shards that were made another way are an Error that says how they differ,
/// unless `replace` lets them go.
void begin_rendering(const Rendering& rendering, bool replace);

/// By rising rung.
std::vector<Rendering> find_renderings(const Path& corpus);

/// The cameras of a shard's scenes.
std::span<const CameraRow> cameras_of(const Plan& plan, const Rendering& rendering, int shard);

}  // namespace ossa::corpus
