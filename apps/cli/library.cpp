#include "cli/flags.h"
#include "ossa/base/text.h"
#include "ossa/formats/gltf/json.h"
#include "ossa/pipeline/library_job.h"

namespace ossa::cli {
namespace {

using gltf::Json;
using gltf::object;
using perform::EditedClip;

Json clip_json(const EditedClip& edited) {
  const auto& [clip, tags, seam_m, rank] = edited;
  const perform::ClipOrigin& from = tags.origin;
  return object({{"name", clip.name},
                 {"intent", tags.intent ? Json(intent_name(*tags.intent)) : Json()},
                 {"tagged_by", tags.intent ? Json(from.tagged_by) : Json()},
                 {"loop", clip.loop},
                 {"duration_s", time_range(clip).duration_s()},
                 {"speed_m_s", tags.speed_m_s},
                 {"cycles", tags.cycles},
                 {"contacts", clip.contacts.size()},
                 {"seam_mm", 1000 * seam_m},
                 {"provenance", object({{"file", from.file},
                                        {"sha256", from.sha256},
                                        {"clip", from.clip},
                                        {"start_s", from.range.start_s},
                                        {"end_s", from.range.end_s},
                                        {"copyright", from.copyright}})}});
}

std::string clip_line(const EditedClip& edited) {
  const auto& [clip, tags, seam_m, rank] = edited;
  return fmt::format("{:<8}{}: {:.2f} s{}{}, from {} at {:.2f} s",
                     tags.intent ? intent_name(*tags.intent) : "-", clip.name,
                     time_range(clip).duration_s(), clip.loop ? ", loops" : "",
                     tags.cycles > 0 ? fmt::format(" at {:.2f} m/s", tags.speed_m_s) : "",
                     tags.origin.file, tags.origin.range.start_s);
}

void show(const LibraryReport& report, bool strict, Outcome& outcome) {
  Json clips = Json::Array(), left_out = Json::Array(), intents = object();
  for (const EditedClip& it : report.clips) {
    clips.push(clip_json(it));
    outcome.lines.push_back(clip_line(it));
  }
  std::vector<std::string> missing;
  for (const perform::Intent intent : perform::all_intents) {
    const auto best = std::ranges::find_if(
        report.clips, [&](const EditedClip& it) { return it.tags.intent == intent; });
    if (best == report.clips.end()) missing.emplace_back(intent_name(intent));
    intents.set(intent_name(intent), best == report.clips.end() ? Json() : Json(best->clip.name));
  }
  if (!missing.empty()) outcome.lines.push_back("built-in clips stand in for " + join(missing));
  for (const LeftOut& it : report.left_out) {
    left_out.push(object({{"file", it.file}, {"clip", it.clip}, {"reason", it.reason}}));
    const bool fails = strict || it.clip.empty();
    (fails ? outcome.failures : outcome.warnings).push_back("left out " + describe(it));
  }
  outcome.json = object({{"clips", clips}, {"intents", intents}, {"left_out", left_out}}).dump();
  outcome.written = report.written;
}

}  // namespace

Command library_build_command() {
  const auto job = std::make_shared<LibraryJob>();
  const auto strict = std::make_shared<bool>();
  Command command{"library build", "Make a clip library of your own captures, for `perform`",
                  "ossa library build captures/ -o library.glb"};
  command.argument("DIR", "Folder of clips, searched to any depth", into(job->folder));
  command.option("-o,--output", "FILE", "The library, a .glb", into(job->output),
                 Option::Count::required);
  command.option("--clips", "FILE", "TOML settings that trim, name, mirror or skip takes",
                 into(job->clips_file));
  command.option("--source-map", "FILE", "Humanoid map of the motion", into(job->source_map));
  command.option("--limits", "FILE", "Change the checks' limits, in TOML", into(job->limits));
  command.flag("--strict", "Exit 1 if any clip is left out", set(*strict, true));
  add_read_flags(command, job->read);
  command.run = [job, strict](Outcome& outcome) {
    show(build_library(*job, outcome.warnings), *strict, outcome);
  };
  return command;
}

}  // namespace ossa::cli
