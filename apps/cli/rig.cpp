#include "ossa/pipeline/rig.h"

#include "cli/checking.h"
#include "cli/conform_flags.h"
#include "cli/flags.h"
#include "cli/rig_flags.h"

namespace ossa::cli {

Command rig_command() {
  const auto job = std::make_shared<RigJob>();
  Command command{"rig", "Give a bare mesh a skeleton and skin, or convert a rig",
                  "ossa rig scan.glb --height 1.8 -o hero.glb"};
  command.argument("MESH", "A bare mesh, or a rigged character", into(job->input));
  add_save_flags(command, job->save);
  add_rig_flags(command, job->rig);
  add_game_ready_flags(command, job->game_ready);
  command.option("--map", "FILE", "Humanoid map of a rigged character", into(job->map));
  add_check_flags(command, job->checks);
  add_read_flags(command, job->read);
  command.run = [job](Outcome& outcome) {
    const RigJobReport report = rig_file(*job, outcome.warnings);
    describe(report.rig, outcome);
    describe(report.game_ready, outcome);
    add_checks(report.checks, outcome);
    outcome.written = report.written;
    outcome.changes = report.changes;
  };
  return command;
}

}  // namespace ossa::cli
