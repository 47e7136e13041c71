#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ossa/check/result.h"
#include "ossa/media/bitmap.h"
#include "ossa/perform/repertoire.h"
#include "ossa/pipeline/save.h"

namespace ossa {

/// How a video shows what is said: drawn on the picture, as a track that a player can show, or
/// both.
enum class Subtitles { both, drawn, track, off };

struct PerformJob {
  Path scene;
  ReadOptions read;
  /// Its path is a file of any format that holds motion, an MP4 or GIF, or a PNG of one moment. It
  /// may be empty if the job has something else to do.
  SaveOptions save;
  bool verify = false;  ///< List the assets. Every job verifies them before it does anything else.
  Path package;         ///< A .zip, or else a folder.
  Path decisions;       ///< JSON Lines.

  std::vector<std::string> cast;  ///< Who is in the output; everyone if empty. All still perform.
  std::optional<float> fps;       ///< Over the scene's own.
  std::optional<PixelSize> size;  ///< The same.
  float time_s = 0;               ///< Of a PNG.
  Subtitles subtitles = Subtitles::both;
  bool strict = false;
};

/// One file that a scene needs.
struct SceneAsset {
  Path path;
  std::string kind;  ///< "scene", "profile", "map", "character", "library", "set" or "audio".
  std::string sha256;
  std::size_t bytes = 0;
  bool is_pinned = false;  ///< Its hash was stated, and so was checked.
  // Empty where unstated.
  std::string licence;
  std::string author;
  std::string source;
};

struct CastReport {
  std::string name;
  std::shared_ptr<const perform::Repertoire> repertoire;
};

struct PerformReport {
  float duration_s = 0;
  float fps = 0;
  int frames = 0;  ///< Zero if the scene was only verified or packaged.
  std::vector<CastReport> cast;
  std::vector<SceneAsset> assets;
  std::vector<CheckResult> checks;
  std::vector<Path> written;
  Changes changes;
};

/// `ossa perform`: verifies a scene file, plays it, checks it and writes what was asked for.
PerformReport perform_scene(const PerformJob& job, Warnings& warnings);

/// The report as a JSON object, but for its checks (see `checks_json`) and files.
std::string perform_json(const PerformReport& report);

/// A character for a live performer. `name` is a profile's TOML file, a character's file or
/// "builtin:mannequin". `library` may be empty, and a profile's own comes before it.
std::shared_ptr<const perform::Repertoire> load_repertoire(std::string_view name,
                                                           const Path& library,
                                                           const ReadOptions& read,
                                                           Warnings& warnings);

}  // namespace ossa
