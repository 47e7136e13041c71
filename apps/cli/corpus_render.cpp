#include "cli/command.h"
#include "ossa/base/parse.h"
#include "ossa/corpus/rows.h"
#include "ossa/formats/gltf/json.h"
#include "ossa/pipeline/check_json.h"
#include "ossa/pipeline/shooting/render.h"
#include "ossa/pipeline/shooting/results.h"

namespace ossa::cli {
namespace {

using gltf::object;

template <class Enum>
Enum choice_named(std::string_view name) {
  return static_cast<Enum>(corpus::cells::position_of(name, names_of(Enum{})));
}

Command::Take whole_number(int& variable, int lowest, int highest) {
  return
      [=, &variable](const std::string& text) { variable = parse_integer(text, lowest, highest); };
}

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

std::string size_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6)
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

/// Whole lines, which suit a batch system's log: after the first shard, and then every so often.
std::function<void(const RenderProgress&)> progress_printer() {
  constexpr double pause_s = 10;
  return [next_s = 0.0](const RenderProgress& now) mutable {
    if (now.seconds < next_s || now.shards_done == now.shards) return;
    next_s = now.seconds + pause_s;
    fmt::print(stderr, "{} of {} shards, {} of {} images, {:.1f} a second; about {} and {} to go\n",
               now.shards_done, now.shards, now.images_done, now.images,
               now.images_done / now.seconds, duration_text(now.seconds_left()),
               size_text(now.bytes_left()));
  };
}

void add_model_flags(Command& command, corpus::UserModel& model, std::string help) {
  const std::string flag = fmt::format("--{}", name_of(model.task));
  command.option(flag, "COMMAND", std::move(help), into(model.command));
  command.option(flag + "-name", "NAME", "Its name in the results (default: its script's)",
                 into(model.name));
  command.option(flag + "-checkpoint", "TEXT",
                 "Its checkpoint, recorded with each result; a file's hash is too",
                 into(model.checkpoint));
}

void add_render_flags(Command& command, CorpusRenderJob& job) {
  corpus::RenderSettings& settings = job.settings;
  command.option("--rung", "RUNG", "labels, flat, lit (the default) or path",
                 parsed(settings.shot.rung, choice_named<corpus::Rung>));
  command.option("--samples", "N", "Paths a pixel on the rung \"path\" (default: 16)",
                 whole_number(settings.shot.samples, 1, 65536));
  command.option("--format", "FORMAT", "Of the colour pictures: png (the default), jpg or webp",
                 parsed(settings.color_format, [](const std::string& name) {
                   corpus::cells::position_of(
                       name, std::array<std::string_view, 4>{"png", "jpg", "jpeg", "webp"});
                   return image_format_for("color." + name);
                 }));
  command.flag("--force", "Render a plan that has not passed its audit", set(job.force, true));
  command.flag("--replace", "Discard what was made from another plan or with other settings",
               set(job.replace, true));
  command.flag("--estimate", "Only say what time and disk it would take", set(job.estimate, true));
  command.flag("--quiet", "Print no lines of progress", set(job.on_progress, nullptr));
  command.option("--shard", "I/N", "Do one of N shares of the work; count I from 0 or from 1",
                 parsed(job.share, parse_shard_share));
  command.option("--shard-scenes", "N", "Scenes in a shard (default: by the plan's size)",
                 whole_number(settings.shard_scenes, 1, 1'000'000));
  command.option("--scheduler", "ADDRESS", "Run the shards on this Dask cluster",
                 into(job.cluster.scheduler));
  command.option("--retries", "N", "Further tries of a shard that fails on Dask (default: 3)",
                 whole_number(job.cluster.retries, 0, 100));
  command.option("--worker-program", "PATH", "Where Dask's workers have ossa (default: as here)",
                 into(job.cluster.program));
  add_model_flags(command, job.restyle,
                  "Restyle each image, as COMMAND IN OUT; or once a shard, with {batch}");
  add_model_flags(command, job.score,
                  "Score each image, as COMMAND IN, which prints a number; or with {batch}");
  command.option(
      "--command-timeout", "SECONDS", "Stop either after this long an image (default: 600)",
      [&job](const std::string& text) {
        job.restyle.time_limit_s = job.score.time_limit_s = parse_number(text, 0.01f, 1e6f);
      });
}

void describe(const CorpusRenderReport& report, bool is_estimate, Outcome& outcome) {
  const RenderProgress& work = report.work;
  const std::string folder = to_string(report.rendering.folder());
  outcome.failures = report.failures;
  outcome.json = object({{"folder", folder},
                         {"rung", name_of(report.rendering.settings.shot.rung)},
                         {"estimate", is_estimate},
                         {"shards", report.rendering.shard_count()},
                         {"shards_kept", report.shards_kept},
                         {"shards_made", work.shards_done},
                         {"images", is_estimate ? work.images : work.images_done},
                         {"seconds", work.seconds},
                         {"bytes", work.bytes}})
                     .dump();
  const std::string cost =
      fmt::format("{} and {}", duration_text(work.seconds), size_text(work.bytes));
  if (is_estimate) {
    outcome.lines.push_back(
        fmt::format("{} images in {} shards would take about {}", work.images, work.shards, cost));
  } else if (work.shards_done > 0) {
    outcome.lines.push_back(fmt::format("{} images in {} shards took {}, {:.1f} a second",
                                        work.images_done, work.shards_done, cost,
                                        work.images_done / work.seconds));
    outcome.written = {report.rendering.folder()};
  } else if (work.shards + report.shards_kept == 0) {
    outcome.lines.push_back(
        fmt::format("none of the {} shards is in this share", report.rendering.shard_count()));
  }
  if (report.shards_kept > 0) {
    outcome.lines.push_back(
        fmt::format("{} shards were in {} already", report.shards_kept, folder));
  }
}

void add_source(Command& command, RenderedCorpus& source, std::string_view usual) {
  command.argument("FOLDER", "The corpus", into(source.folder));
  command.option("--rung", "RUNG", fmt::format("labels, flat, lit or path (default: {})", usual),
                 parsed(source.rung, choice_named<corpus::Rung>));
}

}  // namespace

Command corpus_render_command() {
  const auto job = std::make_shared<CorpusRenderJob>();
  job->on_progress = progress_printer();
  Command command{"corpus render", "Render an audited plan into shards of images and labels",
                  "ossa corpus render out --shard 2/8"};
  command.argument("FOLDER", "The corpus", into(job->folder));
  add_render_flags(command, *job);
  command.run = [job](Outcome& outcome) {
    describe(render_corpus(*job, outcome.warnings), job->estimate, outcome);
  };
  return command;
}

Command corpus_verify_command() {
  struct Job {
    RenderedCorpus source;
    bool discard = false;
  };
  const auto job = std::make_shared<Job>();
  Command command{"corpus verify", "Read rendered shards back, and check files, joints and maps",
                  "ossa corpus verify out"};
  add_source(command, job->source, "all that are there");
  command.flag("--discard", "Remove each shard that has a fault, for `render` to make again",
               set(job->discard, true));
  command.run = [job](Outcome& outcome) {
    const corpus::Verification report = verify_corpus(job->source, job->discard, outcome.warnings);
    for (const CheckResult& check : report.checks) {
      outcome.lines.push_back(
          fmt::format("{:<9} {:<12} {}", status_name(check.status), check.name, check.summary));
      if (check.status != Status::fail) continue;
      outcome.failures.push_back(
          fmt::format("{}: {}; {}", check.name, check.summary, check.remedy));
    }
    outcome.lines.push_back(
        fmt::format("read {} images with {} people", report.images, report.people));
    outcome.json = object({{"images", report.images}, {"people", report.people}}).dump();
    outcome.add_json(checks_json(report.checks, false));
  };
  return command;
}

Command corpus_export_command() {
  struct Job {
    RenderedCorpus source;
    corpus::ExportOptions options;
  };
  const auto job = std::make_shared<Job>();
  corpus::ExportOptions& options = job->options;
  Command command{"corpus export", "Write rendered shards as COCO keypoints and WebDataset tars",
                  "ossa corpus export out -o train.json --split train"};
  add_source(command, job->source, "the highest that is there");
  command.option("-o,--output", "PATH",
                 "One .json (COCO), one .tar (WebDataset), or a folder (default: FOLDER/export)",
                 into(options.output));
  command.option("--format", "FORMAT", "coco or webdataset (default for a folder: both)",
                 parsed(options.format, choice_named<corpus::ExportFormat>));
  command.option("--split", "SPLIT", "Only train, validation or test",
                 parsed(options.split, choice_named<corpus::Split>));
  command.option("--restyled", "NAME", "Take the pictures that this model restyled",
                 into(options.restyled));
  command.option("--tar-images", "N", "Images in each tar of a folder (default: 1000)",
                 whole_number(options.tar_images, 1, 100'000'000));
  command.run = [job](Outcome& outcome) {
    const corpus::Exported done = export_corpus(job->source, job->options, outcome.warnings);
    outcome.lines.push_back(fmt::format("{} images with {} people", done.images, done.people));
    outcome.json = object({{"images", done.images}, {"people", done.people}}).dump();
    outcome.written = done.files;
  };
  return command;
}

Command corpus_preview_command() {
  struct Job {
    RenderedCorpus source;
    PreviewOptions options;
  };
  const auto job = std::make_shared<Job>();
  Command command{"corpus preview", "Draw labels over some images, and plot the distributions",
                  "ossa corpus preview out -o sheet.png"};
  add_source(command, job->source, "the highest that is there, or else lit");
  command.option("-o,--output", "FILE",
                 "The sheet (default: FOLDER/preview.png); plots go beside it",
                 into(job->options.output));
  command.option("--images", "N", "How many to show (default: 12)",
                 whole_number(job->options.images, 1, 200));
  command.run = [job](Outcome& outcome) {
    outcome.written = preview_corpus(job->source, job->options, outcome.warnings);
  };
  return command;
}

}  // namespace ossa::cli
