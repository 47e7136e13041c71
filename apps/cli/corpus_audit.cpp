#include <fmt/ranges.h>

#include "cli/checking.h"
#include "cli/command.h"
#include "ossa/base/parse.h"
#include "ossa/pipeline/body.h"
#include "ossa/pipeline/corpus/audit_job.h"

namespace ossa::cli {
namespace {

struct Job {
  Path folder;
  corpus::AuditOptions options;
  bool interfaces = false;
};

void list_interfaces(const corpus::AuditReport* report, Outcome& outcome) {
  for (const corpus::Interface& it : corpus::all_interfaces()) {
    outcome.lines.push_back(fmt::format("{:<18}{:<11}{}{}", it.name, status_of(it, report),
                                        fmt::join(it.checks, ", "), it.otherwise));
  }
  outcome.add_json(corpus::interfaces_json(report));
}

/// "0.99" or "99".
double parse_confidence(const std::string& text) {
  const double value = parse_number(text, 0.5f, 99.9999f);
  if (value >= 1 && value < 50) fail("give a share from 0.5 to below 1, such as 0.99");
  return std::round(1e6 * (value < 1 ? value : value / 100)) / 1e6;
}

void run(const Job& job, Outcome& outcome) {
  if (job.folder.empty()) {
    if (!job.interfaces) fail("give the FOLDER of a plan; see ossa corpus audit --help");
    list_interfaces(nullptr, outcome);
    return;
  }
  corpus::require_plan(job.folder);
  const corpus::AuditReport report =
      audit_and_record(job.folder, corpus::make_template(load_anny()), job.options);
  outcome.written = {corpus::audit_path(job.folder)};
  outcome.json = sample_json(report);
  outcome.add_json(fmt::format(R"({{"thread_seconds": {{"identities": {:.3f}, "poses": {:.3f}}}}})",
                               report.identities_s, report.poses_s));
  if (job.interfaces) {
    list_interfaces(&report, outcome);
  } else {
    list_results(report.checks, outcome.lines);
  }
  outcome.lines.push_back(
      fmt::format("identities took {:.1f} s and poses {:.1f} s, summed over threads",
                  report.identities_s, report.poses_s));
  add_checks({.results = report.checks}, outcome);
}

}  // namespace

Command corpus_audit_command() {
  const auto job = std::make_shared<Job>();
  Command command{"corpus audit", "Check a plan before anything is rendered",
                  "ossa corpus audit out"};
  command.argument("FOLDER", "The plan", into(job->folder), Option::Count::optional);
  command.option("--sample", "N",
                 "Decode only N identities, and say what defect rate that can find",
                 parsed(job->options.sample, [](const std::string& text) {
                   return parse_integer(text, 1, std::numeric_limits<int>::max());
                 }));
  command.option("--confidence", "P", "Of that rate; 0.95 by default",
                 parsed(job->options.confidence, parse_confidence));
  command.option("--certify", "PPM",
                 "Fail unless this many bad identities in a million would be found",
                 parsed(job->options.certify_ppm,
                        [](const std::string& text) { return parse_number(text, 0, 1e6f); }));
  command.flag("--interfaces", "List the boundaries between stages, and which checks cover each",
               set(job->interfaces, true));
  command.run = [job](Outcome& outcome) { run(*job, outcome); };
  return command;
}

}  // namespace ossa::cli
