#include <nlohmann/json.hpp>

#include "cli/dress_flags.h"
#include "cli/flags.h"
#include "cli/shape_flags.h"
#include "cli/skinning_flag.h"
#include "ossa/base/parse.h"
#include "ossa/media/codec.h"
#include "ossa/media/video.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/sheet_video.h"
#include "ossa/pipeline/skinning.h"
#include "ossa/pipeline/wear.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;

struct Job {
  std::vector<std::string> inputs;
  Path output;
  ReadOptions read;
  std::vector<std::string> wear;
  ShapeOptions shape;
  SheetOptions sheet;
  VideoOptions video;
  std::optional<Skinning> skinning;
  bool overview = false;
};

/// `json` holds any further keys.
void describe(const Job& job, const SheetFacts& facts, Json json, std::size_t clip_count,
              Outcome& outcome) {
  json["size"] = {facts.size.width, facts.size.height};
  json["cell"] = {facts.cell.width, facts.cell.height};
  json["sides"] = facts.sides;
  for (const DrawnClip& clip : facts.clips) {
    json["clips"].push_back({{"name", clip.name},
                             {"file", clip.file},
                             {"times_s", clip.times_s},
                             {"lowest_m", clip.lowest_m}});
  }
  outcome.json = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (job.sheet.clips.empty() && clip_count > 1) {
    outcome.lines.push_back(
        fmt::format("drew \"{}\", the first of {} clips; --clip chooses, and --overview shows all",
                    facts.clips.front().name, clip_count));
  }
}

void require_flags_agree(const Job& job) {
  if (is_video_file(job.output)) {
    if (job.overview || job.sheet.moments != Moments{}) {
      fail("a video plays every frame of its clips; leave out --overview and --moments");
    }
    return;
  }
  try {
    image_format_for(job.output);
  } catch (const Error& error) {
    fail("{}; or .mp4 or .gif for a video", error.what());
  }
  if (job.video != VideoOptions{})
    fail("--turntable and --fps are for video; write an .mp4 or a .gif");
  if (job.overview && (job.sheet != SheetOptions{} || job.inputs.size() > 1)) {
    fail("--overview draws one file, and chooses its own clips, sides, moments and look");
  }
}

void run(const Job& job, Outcome& outcome) {
  require_flags_agree(job);
  std::vector<SheetInput> inputs;
  std::vector<Path> read;
  std::size_t clip_count = 0;  // Of the first file that has any.
  for (const std::string& name : job.inputs) {
    Scene& scene = inputs.emplace_back(name, load_scene(name, job.read, outcome.warnings)).scene;
    wear_files(scene, job.wear, job.read, outcome.warnings);
    apply_shape(scene, job.shape);
    choose_skinning(scene, job.skinning);
    std::ranges::copy(scene.origin.files, std::back_inserter(read));
    if (clip_count == 0) clip_count = scene.clips.size();
  }
  if (is_video_file(job.output)) {
    const SheetVideo video =
        write_sheet_video(inputs, job.output, job.sheet, job.video, outcome.warnings);
    describe(job, video, {{"frames", video.frames}, {"fps", job.video.fps}}, clip_count, outcome);
    outcome.written = {job.output};
  } else if (job.overview) {
    const OutputFile file = with_context(inputs[0].name, [&] {
      return overview_sheet(inputs[0].scene, job.output, {}, outcome.warnings);
    });
    outcome.written = save_files({&file, 1}, job.output, read);
  } else {
    const ContactSheet sheet = contact_sheet(inputs, job.output, job.sheet, outcome.warnings);
    describe(job, sheet, {}, clip_count, outcome);
    outcome.written = save_files({&sheet.file, 1}, job.output, read);
  }
}

}  // namespace

Command render_command() {
  const auto job = std::make_shared<Job>();
  SheetOptions& sheet = job->sheet;
  Command command{"render", "Draw a contact sheet or a video, of one file or several side by side",
                  "ossa render hero.glb --clip walk --sides front,left -o walk.png"};
  command.argument("FILE", "Characters, meshes or motions to draw", into(job->inputs),
                   Option::Count::at_least_one);
  command.option("-o,--output", "OUT", "Picture or video to write: .png, .jpg, .webp, .mp4 or .gif",
                 into(job->output), Option::Count::required);
  command.option("--clip", "GLOB", "Clips to draw; repeatable (default: the first)",
                 into(sheet.clips), Option::Count::any);
  command.option("--sides", "LIST",
                 "Of front, left, right, back, top, front-left, ... (default: front,left)",
                 parsed(sheet.sides, parse_sides));
  command.option("--moments", "N|TIMES", "How many, or times in seconds: 0,0.5,1.2 (default: 6)",
                 parsed(sheet.moments, parse_moments));
  command.option("--focus", "JOINT", "Look closely at a node, or at a role such as leftHand",
                 into(sheet.focus));
  command.option("--cell", "WxH", "Pixels in each picture (default: to fit the subject)",
                 parsed(sheet.cell, parse_cell));
  command.flag("--clay", "Draw in one colour, to judge shape", set(sheet.clay, true));
  command.flag("--bones", "Show the skeleton through the skin", set(sheet.bones, true));
  command.option("--heat", "KIND", "Colour the skin by pinch, stretch or weights:JOINT",
                 parsed(sheet.heat, parse_heat));
  add_shape_flags(command, job->shape);
  add_wear_flag(command, job->wear);
  add_skinning_flag(command, job->skinning);
  command.flag("--turntable", "In a video, go once round the subject",
               set(job->video.turntable, true));
  command.option(
      "--fps", "N", "Frames a second of a video (default: 30)",
      parsed(job->video.fps, [](std::string_view text) { return parse_number(text, 1, 240); }));
  command.flag("--overview", "Draw every clip on one page, as make does", set(job->overview, true));
  add_read_flags(command, job->read);
  command.run = [job](Outcome& outcome) { run(*job, outcome); };
  return command;
}

}  // namespace ossa::cli
