#include "cli/flags.h"
#include "ossa/base/parse.h"
#include "ossa/formats/io.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/morphing.h"

namespace ossa::cli {
namespace {

using enum Option::Count;

void add_morph_flags(Command& command, MorphOptions& options) {
  command.option(
      "--height", "[NAME=]METRES",
      "How tall the designs are, or one of them: a number, keep (as in its file) or base",
      [&](const std::string& text) { options.heights.push_back(parse_design_height(text)); }, any);
  command.flag("--fit-hands", "Give the hands the design's shape too",
               set(options.fit_hands, true));
  command.option("--detail", "MM", "Radius of the finest detail that is taken; 15 by default",
                 parsed(options.detail_m,
                        [](std::string_view text) { return parse_number(text, 4, 60) / 1000; }));
  command.option("--transfer", "SOURCE", "Carry this file's morphs onto the base",
                 into(options.transfer));
  command.flag("--bake-skin", "Bake each design's colour, normals and roughness as a template",
               set(options.bake_skin, true));
  command.option("--bake-size", "N", "Pixels a side of the baked images; 1024 by default",
                 [&](const std::string& text) {
                   options.bake_size = parse_integer(text, 16, 8192);
                   options.bake_skin = true;
                 });
  command.flag("--pose-clips", "Add a clip NAME_pose in which each morph stands as its design does",
               set(options.pose_clips, true));
  command.flag("--no-sheet", "Draw no heat pictures", set(options.heat, false));
}

}  // namespace

Command morph_command() {
  struct Job {
    std::string base;
    Path map;
    MorphOptions morph;
    ReadOptions read;
    SaveOptions save;
  };
  const auto job = std::make_shared<Job>();
  Command command{"morph", "Turn other meshes into shapes of one base body",
                  "ossa morph base.glb heavy=sculpt.obj female=woman.fbx -o bodies.glb"};
  command.argument("BASE", "A rigged humanoid, or builtin:mannequin", into(job->base));
  command.argument(
      "DESIGN", "NAME=FILE: a body of any topology, size and facing, rigged or bare",
      [job](const std::string& text) { job->morph.designs.push_back(parse_design(text)); }, any);
  add_save_flags(command, job->save);
  add_morph_flags(command, job->morph);
  command.option("--map", "FILE", "Humanoid map of the base", into(job->map));
  add_read_flags(command, job->read);
  command.run = [job](Outcome& outcome) {
    require_writable(job->save.path);
    Scene scene = load_scene(job->base, job->read, outcome.warnings);
    if (!job->map.empty()) adopt_map(scene, job->map);
    MorphReport report = add_morphs(scene, job->morph, job->read, job->save.path, outcome.warnings);
    outcome.lines = morph_report_lines(report);
    outcome.json = morph_report_json(report);
    outcome.failures = report.failures;
    outcome.written = save_scene(scene, job->save, report.inputs, outcome.changes, outcome.warnings,
                                 std::move(report.pictures));
  };
  return command;
}

}  // namespace ossa::cli
