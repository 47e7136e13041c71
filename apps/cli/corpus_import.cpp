#include "cli/command.h"
#include "ossa/pipeline/body.h"
#include "ossa/pipeline/corpus/import_job.h"
#include "ossa/pipeline/corpus/plan_job.h"

namespace ossa::cli {

Command corpus_import_command() {
  struct Job : corpus::ImportJob {
    Path folder;
  };
  const auto job = std::make_shared<Job>();
  Command command{"corpus import",
                  "Make a plan's tables of poses that were estimated from photographs",
                  "ossa corpus import real estimates.jsonl --images train2017/"};
  command.argument("FOLDER", "Where to write the tables", into(job->folder));
  command.argument("ESTIMATES",
                   "JSON Lines: the model, then a photograph a line; see docs/corpus-import.md",
                   into(job->estimates));
  command.option("--images", "DIR", "Where the photographs are; by default beside the estimates",
                 into(job->images));
  command.option("--sources", "FILE", "Licences, over those of any sources.toml beside the files",
                 into(job->declarations));
  command.option("--splits", "A,B,C", "Shares of train, validation and test; 80,10,10 by default",
                 parsed(job->split_shares, corpus::parse_split_shares));
  command.run = [job](Outcome& outcome) {
    const corpus::Plan plan =
        import_corpus(corpus::make_template(load_anny()), *job, outcome.warnings);
    outcome.written = write_plan(plan, job->folder, {&job->estimates, 1});
    outcome.lines = describe_plan(plan);
    outcome.json = counts_json(plan);
  };
  return command;
}

}  // namespace ossa::cli
