#include "ossa/pipeline/stage/job.h"

#include "ossa/base/progress.h"
#include "ossa/base/text.h"
#include "ossa/base/zip.h"
#include "ossa/formats/io.h"
#include "ossa/media/codec.h"
#include "ossa/media/video.h"
#include "ossa/perform/scene/checks.h"
#include "ossa/pipeline/stage/bake.h"
#include "ossa/pipeline/stage/dialogue.h"
#include "ossa/pipeline/stage/film.h"
#include "ossa/pipeline/stage/records.h"

namespace ossa {
namespace {

using namespace staging;
using perform::Recording;

constexpr float video_fps = 30;
/// A player blends joint angles between keys, which at 30 a second lets a running foot wander.
constexpr float baking_fps = 60;
constexpr double most_transforms = 5e7;  ///< Two gigabytes of recording.

bool is_picture(const Path& path) { return extension_of(path) == ".png"; }
bool is_filmed(const Path& path) { return is_picture(path) || is_video_file(path); }

void require_outputs(const PerformJob& job) {
  const Path& output = job.save.path;
  if (output.empty() && job.package.empty() && job.decisions.empty() && !job.verify) {
    fail("there is nothing to do; give -o, --decisions, --package or --verify");
  }
  if (output.empty() || is_filmed(output)) return;
  try {
    require_writable(output);
  } catch (const Error& error) {
    fail("{}; or film the scene as .mp4, .gif or .png", error.what());
  }
  for (const std::string_view still : {".obj", ".ply", ".stl"}) {
    if (extension_of(output) != still) continue;
    fail("{}: that format holds no motion; write .glb, .fbx, .usdz or .mp4", to_string(output));
  }
}

std::vector<int> chosen_players(const perform::Stage& stage, std::span<const std::string> wanted) {
  std::vector<std::string> names;
  std::vector<int> players;
  for (const perform::Player& player : stage.cast()) {
    if (wanted.empty() || std::ranges::count(wanted, player.name) > 0)
      players.push_back(names.size());
    names.push_back(player.name);
  }
  for (const std::string& name : wanted) {
    if (std::ranges::count(names, name) > 0) continue;
    fail("--cast: \"{}\" is not in the cast, which is {}", name, join(names));
  }
  return players;
}

std::vector<Recording> record(perform::Stage& stage, std::span<const int> players,
                              const PerformReport& report) {
  double nodes = 0;
  for (const perform::Player& player : stage.cast()) nodes += player.repertoire->scene.nodes.size();
  if (nodes * report.frames > most_transforms) {
    fail("{} frames of {} nodes are too many to hold; shorten the scene, or lower --fps",
         report.frames, nodes);
  }
  std::vector<Recording> all = record_stage(stage, report.frames, report.fps), chosen;
  for (const int player : players) chosen.push_back(std::move(all[player]));
  return chosen;
}

std::vector<OutputFile> package(const Assets& assets, const Path& path, Warnings& warnings) {
  std::vector<OutputFile> files = package_files(assets, warnings);
  if (extension_of(path) != ".zip") {
    for (OutputFile& file : files) file.path = path / file.path;
    return files;
  }
  std::vector<ZipMember> members;
  for (OutputFile& file : files) {
    const std::u8string name = file.path.generic_u8string();
    members.push_back({{name.begin(), name.end()}, std::move(file.bytes)});
  }
  return {{path, write_zip(members)}};
}

/// Before the work, since a video is written apart from the other files.
void require_distinct(const Path& output, std::span<const OutputFile> others,
                      std::span<const Path> inputs) {
  std::vector<Path> paths{output};
  for (const OutputFile& file : others) paths.push_back(file.path);
  std::erase(paths, Path());
  for (Path& path : paths) {
    if (std::ranges::any_of(inputs, [&](const Path& input) { return is_same_file(input, path); })) {
      fail("{}: the scene needs this file; name another output", to_string(path));
    }
    path = absolute(path).lexically_normal();
  }
  std::ranges::sort(paths);
  if (const auto twice = std::ranges::adjacent_find(paths); twice != paths.end()) {
    fail("{}: two outputs have this name", to_string(*twice));
  }
}

void write_film(const PerformJob& job, const Production& production, const Cameraman& cameraman,
                const PerformReport& report, Warnings& warnings) {
  const bool is_drawn = job.subtitles == Subtitles::both || job.subtitles == Subtitles::drawn;
  const bool has_track = job.subtitles == Subtitles::both || job.subtitles == Subtitles::track;
  // The recording's last frame is the moment at which the video ends.
  const std::size_t count = report.frames - 1;
  const float duration_s = count / report.fps;
  Progress progress("Rendering", count);
  const auto draw = [&](std::size_t frame) {
    progress.advance();
    return cameraman.picture_at(frame / report.fps, is_drawn);
  };
  write_video(job.save.path,
              {count, report.fps, draw, mix_dialogue(production.speeches, duration_s),
               has_track ? subtitle_track(production.speeches, duration_s) : ""},
              warnings);
}

}  // namespace

PerformReport perform_scene(const PerformJob& job, Warnings& warnings) {
  require_outputs(job);
  const Path& output = job.save.path;
  Production production = open_production(job.scene, job.read, warnings);
  const std::vector<int> players = chosen_players(production.stage, job.cast);
  const bool is_baked = !output.empty() && !is_filmed(output);
  PerformReport report{
      .duration_s = production.duration_s,
      .fps = job.fps.value_or(production.fps.value_or(is_baked ? baking_fps : video_fps)),
      .assets = production.assets.list()};
  if (!(report.fps >= 1 && report.fps <= 240))
    fail("{} is no frame rate; give 1 to 240", report.fps);
  if (!(job.time_s >= 0 && job.time_s <= report.duration_s)) {
    fail("--time {} is outside the scene, which lasts {:.2f} s", job.time_s, report.duration_s);
  }
  for (const perform::Player& player : production.stage.cast()) {
    report.cast.push_back({player.name, player.repertoire});
  }

  std::vector<OutputFile> files;
  if (!job.package.empty()) files = package(production.assets, job.package, warnings);
  std::vector<Recording> recordings;
  if (!output.empty() || !job.decisions.empty()) {
    report.frames = std::max<int>(std::lround(report.duration_s * report.fps), 1) + 1;
    recordings = record(production.stage, players, report);
    report.checks = {check_frozen_speakers(recordings), check_planted_feet(recordings),
                     check_pops(recordings)};
  }
  if (!job.decisions.empty()) files.push_back({job.decisions, decisions_jsonl(recordings)});
  std::vector<Path> inputs(report.assets.size());
  std::ranges::transform(report.assets, inputs.begin(), &SceneAsset::path);
  require_distinct(output, files, inputs);

  if (!output.empty()) {
    const Scene baked = bake_scene(recordings, production.set, to_string(job.scene.stem()));
    if (is_baked) {
      report.written =
          save_scene(baked, job.save, inputs, report.changes, warnings, std::move(files));
      return report;
    }
    const Cameraman cameraman(production, baked, players, job.size.value_or(production.size),
                              warnings);
    if (is_picture(output)) {
      const Bitmap picture = cameraman.picture_at(job.time_s, job.subtitles != Subtitles::off);
      files.insert(files.begin(), {output, encode_image(picture, ImageFormat::png)});
    } else {
      write_film(job, production, cameraman, report, warnings);
      report.written.push_back(output);
    }
  }
  std::ranges::copy(save_files(files, {}, inputs), std::back_inserter(report.written));
  return report;
}

}  // namespace ossa
