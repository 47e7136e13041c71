#include "ossa/pipeline/shooting/render.h"

#include <atomic>
#include <chrono>

#include "ossa/base/parallel.h"
#include "ossa/base/parse.h"
#include "ossa/base/process.h"
#include "ossa/base/progress.h"
#include "ossa/corpus/rows.h"
#include "ossa/pipeline/body.h"
#include "ossa/pipeline/shooting/cluster.h"

namespace ossa {
namespace {

using corpus::BundleState;
using corpus::ModelPass;
using corpus::Rendering;

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

void require_audit(const CorpusRenderJob& job, Warnings& warnings) {
  const corpus::AuditState state = corpus::audit_state(job.folder);
  if (state == corpus::AuditState::passed) return;
  const char* fault = state == corpus::AuditState::missing ? "has not been audited"
                      : state == corpus::AuditState::stale ? "has changed since its audit"
                                                           : "failed its audit";
  if (!job.force && !job.estimate) {
    fail("{0}: the plan {1}; run `ossa corpus audit {0}` until it passes, or give --force",
         to_string(job.folder), fault);
  }
  warn(warnings, "the plan {}", fault);
}

std::vector<ModelPass> model_passes(const CorpusRenderJob& job, const Rendering& rendering,
                                    Warnings& warnings) {
  std::vector<ModelPass> passes;
  for (const corpus::UserModel& model : {job.restyle, job.score}) {
    const std::string_view task = name_of(model.task);
    if (model.command.empty()) {
      if (model.name.empty() && model.checkpoint.empty()) continue;
      fail("--{0}-name and --{0}-checkpoint go with --{0} COMMAND", task);
    }
    if (job.settings.shot.rung == corpus::Rung::labels) {
      fail("--{} needs pictures, and the rung \"labels\" has none", task);
    }
    if (model.checkpoint.empty())
      warn(warnings, "no checkpoint is recorded; give --{}-checkpoint", task);
    ModelPass pass(rendering, identify_model(model), passes.empty() ? nullptr : &passes.back());
    passes.push_back(std::move(pass));
  }
  return passes;
}

/// One job on one plan.
class Run {
 public:
  Run(const CorpusRenderJob& job, const corpus::Plan& plan, Warnings& warnings)
      : job_(job),
        plan_(plan),
        rendering_(lay_out_rendering(job.folder, plan, job.settings)),
        stamp_(rendering_.stamp()),
        passes_(model_passes(job, rendering_, warnings)),
        warnings_(warnings) {}

  CorpusRenderReport run() {
    if (!job_.estimate) begin_rendering(rendering_, job_.replace);
    CorpusRenderReport report{rendering_};
    std::vector<int> shards;
    for (int s = job_.share.index; s < rendering_.shard_count(); s += job_.share.count) {
      if (is_done(s)) {
        ++report.shards_kept;
        continue;
      }
      shards.push_back(s);
      ++work_.shards;
      work_.images += images_in(s);
    }
    if (job_.estimate) {
      estimate(shards);
    } else if (job_.cluster.scheduler.empty()) {
      work_here(shards);
    } else {
      report.failures = work_on_cluster(shards);
    }
    if (!job_.estimate) corpus::sweep_drafts(rendering_.folder(), stamp_);
    report.work = work_;
    return report;
  }

 private:
  std::size_t images_in(int shard) const { return cameras_of(plan_, rendering_, shard).size(); }

  bool is_rendered(int shard) const {
    return corpus::bundle_state(rendering_.shard_folder(shard), stamp_) == BundleState::whole;
  }

  bool has_results(int shard, const ModelPass& pass) const {
    const Path folder = rendering_.shard_folder(shard) / pass.bundle_name;
    const BundleState state = corpus::bundle_state(folder, pass.stamp);
    if (state == BundleState::foreign && !job_.replace) {
      fail(
          "{}: holds results of another command, checkpoint or input; give another --{}-name, or "
          "--replace to discard them",
          to_string(folder), name_of(pass.model.task));
    }
    return state == BundleState::whole;
  }

  bool is_done(int shard) const {
    return is_rendered(shard) && std::ranges::all_of(passes_, [&](const ModelPass& it) {
             return has_results(shard, it);
           });
  }

  void count_shard(int shard, std::uint64_t bytes, const Stopwatch& watch) {
    ++work_.shards_done;
    work_.images_done += images_in(shard);
    work_.bytes += bytes;
    work_.seconds = watch.seconds();
    if (job_.on_progress) job_.on_progress(work_);
  }

  void work_here(std::span<const int> shards) {
    std::optional<corpus::Photographer> photographer;
    Stopwatch watch;
    for (const int shard : shards) {
      std::uint64_t bytes = 0;
      if (!is_rendered(shard)) {
        if (!photographer) {
          photographer.emplace(photographer_for(plan_, rendering_.settings.shot));
          if (shard == shards.front()) watch = {};
        }
        Progress progress(fmt::format("shard {}", shard), images_in(shard));
        bytes = write_shard(plan_, *photographer, rendering_, shard, [&] { progress.advance(); });
      }
      for (const ModelPass& pass : passes_) {
        if (!has_results(shard, pass)) bytes += run_model_pass(pass, rendering_, shard);
        corpus::sweep_drafts(rendering_.shard_folder(shard), pass.stamp);
      }
      count_shard(shard, bytes, watch);
    }
  }

  /// This job again, for one shard on one of a worker's threads.
  std::vector<std::string> worker_command(int shard) const {
    const corpus::RenderSettings& settings = rendering_.settings;
    const std::string& program = job_.cluster.program;
    std::vector<std::string> words{
        program.empty() ? to_string(program_beside_this("ossa")) : program, "corpus", "render",
        to_string(absolute(job_.folder)), "--quiet"};
    const auto add = [&](std::string_view flag, const auto& value) {
      words.push_back(fmt::format("--{}={}", flag, value));
    };
    add("threads", 1);
    add("shard", fmt::format("{}/{}", shard, rendering_.shard_count()));
    add("rung", name_of(settings.shot.rung));
    add("samples", settings.shot.samples);
    add("format", extension_for(settings.color_format).substr(1));
    add("shard-scenes", settings.shard_scenes);
    if (job_.force) words.emplace_back("--force");
    if (job_.replace) words.emplace_back("--replace");
    for (const ModelPass& pass : passes_) {
      const std::string task(name_of(pass.model.task));
      add(task, pass.model.command);
      add(task + "-name", pass.model.name);
      if (!pass.model.checkpoint.empty()) add(task + "-checkpoint", pass.model.checkpoint);
    }
    if (!passes_.empty()) add("command-timeout", passes_.front().model.time_limit_s);
    return words;
  }

  std::vector<std::string> work_on_cluster(std::span<const int> shards) {
    std::vector<std::vector<std::string>> commands;
    for (const int shard : shards) commands.push_back(worker_command(shard));
    std::map<int, std::string> failed;
    const Stopwatch watch;
    run_on_cluster(job_.cluster, commands, [&](const ClusterEvent& event) {
      const int shard = shards[event.command];
      if (!event.is_final) {
        warn(warnings_, "shard {} was tried again: {}", shard, event.error);
      } else if (!event.error.empty()) {
        failed[shard] = event.error;
      } else if (!is_done(shard)) {
        failed[shard] = "a worker made it, but it is not here; all must share the corpus's folder";
      } else {
        std::uint64_t bytes = 0;
        for (const auto& [name, file] : corpus::open_bundle(rendering_.shard_folder(shard)).files) {
          bytes += file.bytes;
        }
        count_shard(shard, bytes, watch);
      }
    });
    std::vector<std::string> failures;
    failures.reserve(failed.size());
    for (const auto& [shard, cause] : failed)
      failures.push_back(fmt::format("shard {}: {}", shard, cause));
    return failures;
  }

  /// Shoots and encodes scenes from all over the plan, and scales that up.
  void estimate(std::span<const int> shards) {
    constexpr std::size_t most_scenes = 8;
    constexpr std::size_t label_bytes = sizeof(corpus::LabelRow);
    if (shards.empty()) return;
    const corpus::Photographer photographer = photographer_for(plan_, rendering_.settings.shot);
    const std::size_t count = std::min(most_scenes, plan_.scenes.size());
    std::atomic<std::uint64_t> images = 0, bytes = 0;
    const Stopwatch watch;
    parallel_for(count, [&](std::size_t i) {
      photographer.shoot(i * plan_.scenes.size() / count, [&](const corpus::Shot& shot) {
        ++images;
        bytes += shot.labels.size() * label_bytes;
        if (!shot.pictures) return;
        for (const std::string& file :
             encode_pictures(*shot.pictures, job_.settings.color_format)) {
          bytes += file.size();
        }
      });
    });
    const double scale = 1.0 * work_.images / std::max<std::uint64_t>(images, 1);
    work_.seconds = scale * watch.seconds();
    work_.bytes = scale * bytes;
    std::error_code unknown;
    if (const std::uintmax_t room = space(job_.folder, unknown).available; room < work_.bytes) {
      warn(warnings_, "the disk has room for only {:.1f} GB", room / 1e9);
    }
  }

  const CorpusRenderJob& job_;
  const corpus::Plan& plan_;
  Rendering rendering_;
  std::string stamp_;
  std::vector<ModelPass> passes_;
  Warnings& warnings_;
  RenderProgress work_;
};

}  // namespace

ShardShare parse_shard_share(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == text.npos) fail("\"{}\" is not I/N, as in 2/8", text);
  const int count = parse_integer(text.substr(slash + 1), 1, 100'000'000);
  return {parse_integer(text.substr(0, slash), 0, count) % count, count};
}

corpus::Photographer photographer_for(const corpus::Plan& plan, corpus::ShotOptions options) {
  const auto figure_of = [&plan, maker = corpus::FigureMaker(load_anny(), plan.garments)](
                             const corpus::PersonRow& person) {
    return maker(plan.identities[person.identity], plan.poses[person.pose], person);
  };
  return {plan, figure_of, options};
}

CorpusRenderReport render_corpus(const CorpusRenderJob& job, Warnings& warnings) {
  corpus::require_plan(job.folder);
  require_audit(job, warnings);
  const corpus::Plan plan = corpus::read_plan(job.folder);
  return Run(job, plan, warnings).run();
}

}  // namespace ossa
