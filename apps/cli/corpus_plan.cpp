#include "cli/command.h"
#include "cli/flags.h"
#include "ossa/base/parse.h"
#include "ossa/pipeline/body.h"
#include "ossa/pipeline/corpus/plan_job.h"

namespace ossa::cli {
namespace {

constexpr auto any = Option::Count::any;

struct Job : corpus::PlanJob {
  Path folder;
  Path population_file;
  std::vector<std::string> population_keys;
};

Command::Take count_into(auto& variable, int least, int most) {
  return parsed(variable,
                [=](const std::string& text) { return parse_integer(text, least, most); });
}

Command::Take share_into(float& variable) {
  return parsed(variable, [](const std::string& text) { return parse_number(text, 0, 1); });
}

/// "3" is {3, 3}, and "1-3" is {1, 3} if that is the separator.
std::array<int, 2> parse_pair(std::string_view text, char separator, int least, int most) {
  const std::size_t at = text.find(separator, 1);
  const int first = parse_integer(text.substr(0, at), least, most);
  return {first, at == text.npos ? first : parse_integer(text.substr(at + 1), least, most)};
}

void add_scene_flags(Command& command, corpus::PlanSettings& settings) {
  command.option("--scenes", "N", "How many scenes; 100 by default",
                 count_into(settings.scenes, 1, 100'000'000));
  command.option("--views", "N", "Cameras in each scene; 1 by default",
                 count_into(settings.views, 1, 1000));
  command.option("--identities", "N",
                 "How many different people; by default one a scene, up to 23000",
                 count_into(settings.identities, 1, 10'000'000));
  command.option("--people", "N[-M]", "People in each scene, or their range; 1 by default",
                 [&](const std::string& text) {
                   settings.people = parse_pair(text, '-', 1, 16);
                   std::ranges::sort(settings.people);
                 });
  command.option("--size", "W[xH]", "Pixels of each image; 512 by default",
                 [&](const std::string& text) {
                   const auto [width, height] = parse_pair(text, 'x', 16, 8192);
                   settings.size = {width, height};
                 });
  command.option("--splits", "A,B,C", "Shares of train, validation and test; 80,10,10 by default",
                 parsed(settings.split_shares, corpus::parse_split_shares));
  command.option("--occluders", "SHARE", "Share of scenes with things in the way; 0.25 by default",
                 share_into(settings.occluder_share));
}

void choose_population(Job& job) {
  corpus::Population& population = job.settings.population;
  if (!job.population_file.empty()) {
    with_context(to_string(job.population_file),
                 [&] { read_population(population, read_file(job.population_file)); });
  }
  for (const std::string& text : job.population_keys) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) fail("--set: \"{}\" is not KEY=VALUE", text);
    with_context("--set", [&] {
      set_population(population, text.substr(0, equals), text.substr(equals + 1));
    });
  }
}

void run(Job& job, Outcome& outcome) {
  choose_population(job);
  const corpus::PlanReport report =
      plan_corpus(corpus::make_template(load_anny()), job, outcome.warnings);
  outcome.written = write_plan(report.plan, job.folder);
  outcome.failures = report.failures;
  outcome.lines = describe_plan(report.plan);
  outcome.lines.push_back(fmt::format("poses were chosen from {} frames, of which {} fit no body",
                                      report.frames, report.unfit_frames));
  outcome.json = counts_json(report.plan);
  outcome.add_json(
      fmt::format(R"({{"frames": {}, "unfit_frames": {}}})", report.frames, report.unfit_frames));
}

}  // namespace

Command corpus_plan_command() {
  const auto job = std::make_shared<Job>();
  Command command{"corpus plan", "Choose the people, poses, cameras and lights of a set of images",
                  "ossa corpus plan out --motion clips/ --scenes 1000 --views 4 --seed 1"};
  command.argument("FOLDER", "Where to write the tables", into(job->folder));
  command.argument("MORE", "More motion, so that --motion may be followed by several paths",
                   into(job->motion.names), any);
  command.option("--motion", "PATH", "A clip, a folder of them, or builtin:walk; may be repeated",
                 into(job->motion.names), Option::Count::at_least_one);
  command.option("--seed", "N", "From which every row follows; 0 by default",
                 count_into(job->seed, 0, std::numeric_limits<int>::max()));
  add_scene_flags(command, job->settings);
  command.option("--population", "FILE",
                 "TOML distributions of stature, build, sex, age and skin tone",
                 into(job->population_file));
  command.option("--set", "KEY=VALUE",
                 "One key of the population, such as age_years=30,60; may be repeated",
                 into(job->population_keys), any);
  command.option("--gear", "PATH", "A garment, or a folder of them; may be repeated",
                 into(job->gear), any);
  command.option("--gear-share", "SHARE", "The chance that each is worn; 0.5 by default",
                 share_into(job->settings.gear_share));
  command.option("--backgrounds", "PATH", "A picture, or a folder of them; may be repeated",
                 into(job->backgrounds), any);
  command.option("--sources", "FILE", "Licences, over those of any sources.toml beside the files",
                 into(job->declarations));
  command.option("--poses", "N", "Keep at most this many poses; 50000 by default",
                 count_into(job->motion.most_poses, 1, 10'000'000));
  command.option("--clip", "GLOB", "Take only the clips of this name; may be repeated",
                 into(job->motion.clip_globs), any);
  command.option("--source-map", "FILE", "Humanoid map of the motion files", into(job->motion.map));
  add_read_flags(command, job->motion.read);
  command.run = [job](Outcome& outcome) { run(*job, outcome); };
  return command;
}

}  // namespace ossa::cli
