#include "ossa/pipeline/corpus/plan_job.h"

#include "ossa/base/parallel.h"
#include "ossa/base/plural.h"
#include "ossa/base/text.h"
#include "ossa/media/codec.h"
#include "ossa/pipeline/corpus/garments.h"

namespace ossa::corpus {
namespace {

bool is_picture(const Path& file) {
  constexpr std::string_view extensions[] = {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"};
  return std::ranges::count(extensions, extension_of(file)) > 0;
}

void add_backgrounds(std::span<const std::string> names, Registrar& registrar) {
  const std::vector<Input> inputs = list_inputs(names, is_picture);
  std::vector<SourceRow> sources(inputs.size());
  parallel_for(inputs.size(), [&](std::size_t i) {
    sources[i] = describe_input(inputs[i], SourceKind::background);
    with_context(inputs[i].name, [&] { image_size(read_file(to_path(inputs[i].name))); });
  });
  for (std::size_t i = 0; i < inputs.size(); ++i) registrar.add(inputs[i], std::move(sources[i]));
}

struct SplitCounts {
  std::ptrdiff_t identities = 0;
  std::ptrdiff_t poses = 0;
  std::ptrdiff_t scenes = 0;
};

SplitCounts counts_of(const Plan& plan, std::size_t index) {
  const auto split = static_cast<Split>(index);
  return {std::ranges::count(plan.identities, split, &IdentityRow::split),
          std::ranges::count(plan.poses, split, &PoseRow::split),
          std::ranges::count(plan.scenes, split, &SceneRow::split)};
}

}  // namespace

PlanReport plan_corpus(const Template& body, const PlanJob& job, Warnings& warnings) {
  PlanSettings settings = job.settings;
  constexpr std::int64_t most_rows = std::numeric_limits<Id>::max();
  if (std::int64_t{settings.scenes} * std::max({settings.views, settings.people[1], 3}) > most_rows)
    fail("a table holds at most {} rows; plan fewer scenes or views", most_rows);

  PlanReport report;
  Plan& plan = report.plan;
  plan.sources = first_sources(job.seed);
  plan.sources.front().settings = population_toml(settings.population);
  Registrar registrar(plan, job.declarations);

  Motions motions = read_motions(body, job.motion, registrar, warnings);
  report.failures = std::move(motions.failures);
  for (const ClipPoses& clip : motions.clips) {
    report.frames += clip.frames;
    report.unfit_frames += clip.unfit;
  }
  plan.poses = choose_poses(motions.clips, job.motion.most_poses);
  if (!split_poses(plan, motions.clips, settings.split_shares)) {
    warn(warnings, "there are too few different clips to give each split its own, so all is train");
    settings.split_shares = all_to_train;
  }
  motions = {};

  add_backgrounds(job.backgrounds, registrar);
  plan.garments = make_garments(body, job.gear, job.motion.read, registrar, warnings);
  registrar.warn_of_idle_entries(warnings);
  fill_plan(plan, body, settings, warnings);
  return report;
}

std::string counts_json(const Plan& plan) {
  std::vector<std::string> tables, splits;
  each_table(plan, [&](const char* name, const auto& rows) {
    tables.push_back(fmt::format(R"("{}": {})", name, rows.size()));
  });
  for (std::size_t s = 0; s < split_names.size(); ++s) {
    const auto [identities, poses, scenes] = counts_of(plan, s);
    splits.push_back(fmt::format(R"("{}": {{"identities": {}, "poses": {}, "scenes": {}}})",
                                 split_names[s], identities, poses, scenes));
  }
  return fmt::format(R"({{"schema_version": {}, "images": {}, "rows": {{{}}}, "splits": {{{}}}}})",
                     schema_version, plan.cameras.size(), join(tables), join(splits));
}

std::vector<std::string> describe_plan(const Plan& plan) {
  std::vector<std::string> lines{
      fmt::format("{} of {}", counted(plan.cameras.size(), "image"),
                  counted(plan.scenes.size(), "scene")),
      fmt::format("{:<12}{:>12}{:>9}{:>9}", "", "identities", "poses", "scenes")};
  for (std::size_t s = 0; s < split_names.size(); ++s) {
    const auto [identities, poses, scenes] = counts_of(plan, s);
    lines.push_back(
        fmt::format("{:<12}{:>12}{:>9}{:>9}", split_names[s], identities, poses, scenes));
  }
  return lines;
}

}  // namespace ossa::corpus
