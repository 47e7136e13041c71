#include "cli/checking.h"
#include "cli/dress_flags.h"
#include "cli/flags.h"
#include "cli/shape_flags.h"
#include "cli/skinning_flag.h"
#include "ossa/base/text.h"
#include "ossa/pipeline/gear_checks.h"

namespace ossa::cli {

Command check_command() {
  const auto job = std::make_shared<CheckJob>();
  Command command{"check", "Measure a rig, and its skin on every frame of its clips",
                  "ossa check hero.glb --report hero.html"};
  command.argument("FILE", "Character or motion to check", into(job->input));
  command.option("--clip", "GLOB", "Check only the clips of this name; may be repeated",
                 into(job->clip_globs), Option::Count::any);
  command.option("--only", "CHECK",
                 "Run only this check; may be repeated: " + join(all_check_names()),
                 into(job->checks), Option::Count::any);
  add_check_flags(command, job->settings);
  command.option("--map", "FILE", "Take the humanoid's roles from this TOML map", into(job->map));
  command.option("--skeleton", "FAMILY",
                 "Compare the rest pose with that of unreal, mixamo, vrm or godot",
                 parsed(job->family, family_named));
  command.option("--target", "ENGINE",
                 "Check with the skinning and influences of godot, unity, unreal, bevy, threejs "
                 "or vrm",
                 [job](const std::string& text) { job->target = &engine_named(text); });
  add_wear_flag(command, job->worn);
  add_shape_flags(command, job->shape);
  add_skinning_flag(command, job->skinning);
  add_read_flags(command, job->read);
  command.run = [job](Outcome& outcome) {
    const CheckReport report = check_file(*job, outcome.warnings);
    list_results(report.results, outcome.lines);
    add_checks(report, outcome);
    for (const OutputFile& file : report.files) outcome.written.push_back(file.path);
  };
  return command;
}

}  // namespace ossa::cli
