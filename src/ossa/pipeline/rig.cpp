#include "ossa/pipeline/rig.h"

#include "ossa/formats/io.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"

namespace ossa {
namespace {

template <class Item>
void append(std::vector<Item>& all, std::vector<Item> more) {
  std::ranges::move(more, std::back_inserter(all));
}

bool asks_for_change(const RigJob& job) {
  const GameReadyOptions& game = job.game_ready;
  return job.rig.conform.height_m || job.rig.conform.skeleton || job.read.up || job.read.facing ||
         !job.rig.hints.empty() || game.sockets || game.max_triangles || !game.lods.empty();
}

}  // namespace

RigJobReport rig_file(const RigJob& job, Warnings& warnings) {
  require_writable(job.save.path);
  Scene scene = load_scene(job.input, job.read, warnings);
  if (scene.meshes.empty()) {
    fail("{}: there is no mesh to rig; `ossa convert --skeleton` moves clips alone to a preset",
         job.input);
  }
  if (!job.map.empty()) adopt_map(scene, job.map);
  ResultContext context{.output = job.save.path,
                        .provenance = {.character = scene, .read = job.read}};
  RigJobReport report{rig_character(scene, job.rig, job.read, warnings)};
  if (report.rig.made_weights()) {
    context.provenance.character.reset();
  } else if (!asks_for_change(job)) {
    warn(warnings,
         "{} is rigged already, and keeps its rig; --keep-skeleton gives it new weights, and "
         "--refit "
         "a new skeleton too",
         job.input);
  }
  if (report.rig.like) {
    for (const Clip& clip : scene.clips)
      context.provenance.clips.push_back({clip.name, job.rig.like});
  }
  if (report.rig.pinned_unevenly) {
    context.options.checks = check_names();
    std::erase(context.options.checks, "symmetry");
  }
  context.provenance.mended = report.rig.method == RigMethod::fitted;
  report.game_ready = make_game_ready(scene, job.game_ready);
  report.checks = check_result(scene, job.checks, std::move(context), warnings);

  std::vector<OutputFile> companions = encode_lods(scene, job.game_ready, job.save.path,
                                                   job.save.write, report.game_ready, warnings);
  append(companions, report.rig.files);
  append(companions, report.checks.files);
  std::vector<Path> inputs = scene.origin.files;
  append(inputs, report.rig.inputs);
  append(inputs, report.checks.inputs);
  if (!job.map.empty()) inputs.push_back(job.map);
  report.written =
      save_scene(scene, job.save, inputs, report.changes, warnings, std::move(companions));
  return report;
}

}  // namespace ossa
