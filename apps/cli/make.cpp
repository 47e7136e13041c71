#include "ossa/pipeline/make.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/checking.h"
#include "cli/conform_flags.h"
#include "cli/flags.h"
#include "cli/gear_flags.h"
#include "cli/mend_flags.h"
#include "cli/rig_flags.h"
#include "cli/shape_flags.h"
#include "cli/skinning_flag.h"
#include "ossa/base/plural.h"
#include "ossa/motion/procedural.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;
using enum Option::Count;

void add_animate_flags(Command& command, AnimateOptions& options) {
  command.option("--clip", "GLOB", "Take only the clips of this name; may be repeated",
                 into(options.clip_globs), any);
  command.option("--clips", "FILE", "TOML settings, clip by clip", into(options.clips_file));
  add_clip_flags(command, options.retarget);
  command.flag("--replace", "Overwrite the character's own clips of the same name",
               set(options.replace, true));
  command.option("--source-map", "FILE", "Humanoid map of the motion", into(options.source_map));
}

void describe_clips(const MakeReport& made, Outcome& outcome) {
  Json clips = Json::array();
  for (const auto& [name, source, report] : made.motion.clips) {
    const Clip& clip = *std::ranges::find(made.scene.clips, name, &Clip::name);
    const float duration_s = time_range(clip).duration_s();
    const float speed = length(clip.ground_velocity);
    clips.push_back({{"name", name},
                     {"source", source},
                     {"duration_s", duration_s},
                     {"frames", report.frames},
                     {"fps", report.fps},
                     {"scale", report.scale},
                     {"root_space", root_space_name(clip.root_space)},
                     {"ground_speed_m_s", speed},
                     {"loop", clip.loop},
                     {"contacts", clip.contacts.size()},
                     {"t_pose_replaced", report.skipped_stance},
                     {"reduce_error_mm", 1000 * report.reduce_error_m}});
    std::string line = fmt::format("{}: {:.2f} s at {:.4g} fps, {}", name, duration_s, report.fps,
                                   counted(clip.contacts.size(), "contact"));
    if (speed > 0.005f) line += fmt::format(", in place at {:.2f} m/s", speed);
    if (clip.loop) line += ", loops";
    if (report.skipped_stance) line += ", T-pose frame replaced";
    if (report.reduce_error_m > 0)
      line += fmt::format(", keys reduced within {:.2g} mm", 1000 * report.reduce_error_m);
    outcome.lines.push_back(std::move(line));
  }
  outcome.add_json(Json{{"clips", clips}}.dump(-1, ' ', false, Json::error_handler_t::replace));
  std::ranges::copy(made.motion.failures, std::back_inserter(outcome.failures));
}

void add_motion(Command& command, MakeJob& job, Option::Count count) {
  command.argument("MOTION",
                   fmt::format("Files or folders of clips, or builtin:{}",
                               fmt::join(procedural_clip_names(), ", builtin:")),
                   into(job.motions), count);
  add_animate_flags(command, job.animate);
  command.flag("--drop-clips", "Remove the character's own clips",
               set(job.animate.drop_clips, true));
}

/// Each of these commands is the one job, with the stages that `add_stages` gives it flags for.
template <class AddStages>
Command job_command(Command command, std::string character_help, const AddStages& add_stages,
                    decltype(&make) run = make) {
  const auto job = std::make_shared<MakeJob>();
  command.argument("CHARACTER", std::move(character_help), into(job->character));
  add_save_flags(command, job->save);
  command.option("--map", "FILE", "Humanoid map of the character", into(job->animate.map));
  add_stages(command, *job);
  if (job->checks) add_skinning_flag(command, job->skinning);
  if (job->checks) add_check_flags(command, *job->checks);
  add_read_flags(command, job->read);
  command.run = [job, run](Outcome& outcome) {
    const MakeReport made = run(*job, outcome.warnings);
    if (made.rig) describe(*made.rig, outcome);
    describe_clips(made, outcome);
    if (made.mend) describe(*made.mend, outcome);
    if (made.gear) describe(*made.gear, outcome);
    describe(made.game_ready, outcome);
    if (made.checks) add_checks(*made.checks, outcome);
    outcome.written = made.written;
    outcome.changes = made.changes;
  };
  return command;
}

}  // namespace

Command make_command() {
  const auto add_stages = [](Command& command, MakeJob& job) {
    add_motion(command, job, any);
    add_rig_flags(command, job.rig.emplace());
    add_shape_flags(command, job.shape);
    add_bake_shape_flag(command, job.shape);
    command.flag("--mend", "Repair the weights, and keep the limbs' volume",
                 [&job](const std::string&) { job.mend = job.mend.value_or(MendOptions()); });
    add_mend_flags(command, job.mend);
    command.option("--wear", "FILE",
                   "Put on a garment, or an item from `dress --split items`; may be repeated",
                   into(job.gear.requests, GearRequest::Kind::garment), any);
    add_gear_flags(command, job.gear);
    add_game_ready_flags(command, job.game_ready);
    job.checks.emplace();
    job.sheet = true;
    command.flag("--no-sheet", "Draw no contact sheet", set(job.sheet, false));
  };
  return job_command({"make", "Rig a character if need be, put motion on it, check it and draw it",
                      "ossa make hero.glb walk.bvh clips/ -o out/hero.glb"},
                     "A bare mesh, a rigged character, or builtin:mannequin", add_stages);
}

Command retarget_command() {
  const auto add_stages = [](Command& command, MakeJob& job) {
    add_motion(command, job, at_least_one);
    add_shape_flags(command, job.shape);
  };
  return job_command({"retarget", "Put motion on a character",
                      "ossa retarget hero.glb walk.bvh --in-place --loop -o out/hero.glb"},
                     "A rigged character, or builtin:mannequin", add_stages);
}

Command rig_command() {
  const auto add_stages = [](Command& command, MakeJob& job) {
    add_rig_flags(command, job.rig.emplace());
    add_game_ready_flags(command, job.game_ready);
    job.checks.emplace();
  };
  return job_command({"rig", "Give a bare mesh a skeleton and skin, or convert a rig",
                      "ossa rig scan.glb --height 1.8 -o hero.glb"},
                     "A bare mesh, or a rigged character", add_stages, rig_file);
}

Command mend_command() {
  const auto add_stages = [](Command& command, MakeJob& job) {
    job.mend.emplace();
    add_mend_flags(command, job.mend);
    job.checks.emplace();
  };
  return job_command({"mend", "Repair a skin's weights, and keep its limbs' volume in any engine",
                      "ossa mend hero.glb --correctives -o hero-fixed.glb"},
                     "A rigged character, with its clips", add_stages);
}

}  // namespace ossa::cli
