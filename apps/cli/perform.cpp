#include "cli/checking.h"
#include "cli/flags.h"
#include "ossa/base/parse.h"
#include "ossa/base/text.h"
#include "ossa/pipeline/sheet.h"
#include "ossa/pipeline/stage/job.h"

namespace ossa::cli {
namespace {

Subtitles parse_subtitles(std::string_view text) {
  if (text == "both") return Subtitles::both;
  if (text == "drawn") return Subtitles::drawn;
  if (text == "track") return Subtitles::track;
  if (text == "off") return Subtitles::off;
  fail("\"{}\" is no way to show subtitles; give both, drawn, track or off", text);
}

std::string describe(const CastReport& member) {
  std::vector<std::string> clips;
  for (const perform::Intent intent : perform::all_intents) {
    const perform::ChosenClip& clip = member.repertoire->clip_for(intent);
    if (clip.source == perform::ClipSource::procedural) continue;
    if (clip.source == perform::ClipSource::rest) {
      clips.push_back(fmt::format("{} stands still", intent_name(intent)));
      continue;
    }
    clips.push_back(fmt::format("{} is \"{}\" ({})", intent_name(intent), clip.name,
                                clip_source_name(clip.source)));
  }
  if (clips.size() < perform::intent_count) {
    clips.emplace_back(clips.empty() ? "all clips procedural" : "the others procedural");
  }
  return fmt::format("{}: {}; mouth: {}", member.name, join(clips),
                     perform::mouth_driver_names[static_cast<int>(member.repertoire->face.driver)]);
}

void describe(const PerformJob& job, const PerformReport& report, Outcome& outcome) {
  for (const CastReport& member : report.cast) outcome.lines.push_back(describe(member));
  if (job.verify) {
    for (const SceneAsset& asset : report.assets) {
      outcome.lines.push_back(fmt::format("{} {:<9} {:<9} {}", asset.sha256,
                                          asset.is_pinned ? "verified" : "unpinned", asset.kind,
                                          to_string(asset.path)));
    }
  }
  outcome.lines.push_back(fmt::format("{:.2f} s at {:g} fps", report.duration_s, report.fps));
  outcome.json = perform_json(report);
  if (!report.checks.empty()) add_checks({report.checks, job.strict}, outcome);
  outcome.written = report.written;
  outcome.changes = report.changes;
}

}  // namespace

Command perform_command() {
  const auto job = std::make_shared<PerformJob>();
  Command command{"perform", "Play a scene file, and bake or film it",
                  "ossa perform scene.toml -o scene.mp4"};
  command.argument("SCENE", "TOML file with the cast and what it does", into(job->scene));
  add_save_flags(command, job->save);
  std::ranges::find(command.options, "-o,--output", &Option::names)->count =
      Option::Count::optional;
  command.flag("--verify", "Check profiles, assets and hashes, and list them",
               set(job->verify, true));
  command.option("--package", "OUT",
                 "Bundle the scene, assets, hashes and licences: a .zip or a folder",
                 into(job->package));
  command.option("--decisions", "FILE",
                 "Record what each character did on each frame, as JSON Lines",
                 into(job->decisions));
  command.option("--cast", "NAME", "Write only this character; may be repeated", into(job->cast),
                 Option::Count::any);
  command.option("--fps", "N", "Frames a second (default: the scene's, or 60 baked and 30 filmed)",
                 [job](const std::string& text) { job->fps = parse_number(text, 1, 240); });
  command.option("--size", "WxH", "Pixels in a video or picture (default: the scene's, or 960x540)",
                 parsed(job->size, parse_cell));
  command.option("--time", "SECONDS", "The moment that a .png shows",
                 [job](const std::string& text) { job->time_s = parse_number(text, 0, 3600); });
  command.option("--subtitles", "HOW", "both (the default), drawn, track or off",
                 parsed(job->subtitles, parse_subtitles));
  command.flag("--strict", "Fail on the checks' warnings too", set(job->strict, true));
  add_read_flags(command, job->read);
  command.run = [job](Outcome& outcome) {
    describe(*job, perform_scene(*job, outcome.warnings), outcome);
  };
  return command;
}

}  // namespace ossa::cli
