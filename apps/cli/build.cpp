#include "ossa/pipeline/project/build.h"

#include "cli/command.h"
#include "ossa/pipeline/project/records.h"

namespace ossa::cli {
namespace {

using projects::Step;
using projects::StepState;

struct BuildJob {
  Path project = ".";
  projects::Consent consent;
};

void describe(const projects::BuildReport& report, Outcome& outcome) {
  for (const Step& step : report.steps) {
    if (step.state == StepState::ran) {
      outcome.lines.push_back(fmt::format("{:<24}{:6.2f} s{}{}", step.name, step.seconds,
                                          step.verdict.empty() ? "" : "  ", step.verdict));
    }
    std::ranges::copy(step.warnings, std::back_inserter(outcome.warnings));
    std::ranges::copy(step.failures, std::back_inserter(outcome.failures));
    std::ranges::copy(step.changes, std::back_inserter(outcome.changes));
  }
  outcome.lines.push_back(fmt::format(
      "steps: {} ran, {} cached", std::ranges::count(report.steps, StepState::ran, &Step::state),
      std::ranges::count(report.steps, StepState::cached, &Step::state)));
  for (const Path& path : report.removed) {
    outcome.changes.push_back(
        {"removed", fmt::format("removed {}, which the project no longer makes", to_string(path))});
  }
  outcome.json = projects::steps_json(report.steps);
  outcome.written = report.written;
}

}  // namespace

Command build_command() {
  const auto job = std::make_shared<BuildJob>();
  Command command{"build", "Make and check everything in a project that has changed",
                  "ossa build knight"};
  command.argument("PROJECT", "Its folder or its TOML file (default: ossa.toml here)",
                   into(job->project), Option::Count::optional);
  command.flag("--generate", "Run the project's generators where needed; they may cost money",
               set(job->consent.generate, true));
  command.option("--approve", "NAME", "Approve what this generator has made; may be repeated",
                 into(job->consent.approved), Option::Count::any);
  command.run = [job](Outcome& outcome) {
    describe(projects::build(job->project, job->consent), outcome);
  };
  return command;
}

}  // namespace ossa::cli
