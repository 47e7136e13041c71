#pragma once

#include "ossa/base/error.h"
#include "ossa/corpus/shards/user_model.h"

namespace ossa {

/// Takes the shards whose numbers leave the remainder `index` when divided by `count`.
struct ShardShare {
  int index = 0;
  int count = 1;
};

/// "2/8". Batch systems count from 0 or from 1, so 8/8 is 0/8.
ShardShare parse_shard_share(std::string_view text);

struct ClusterOptions {
  std::string scheduler;  ///< Dask's address; empty to work in this process.
  int retries = 3;
  std::string program;  ///< The workers' `ossa`; by default the path of this one.
};

/// What is done and what is left of this run's own work.
struct RenderProgress {
  int shards_done = 0;
  int shards = 0;
  std::int64_t images_done = 0;
  std::int64_t images = 0;
  double seconds = 0;
  std::uint64_t bytes = 0;

  double seconds_left() const { return left_over_done() * seconds; }
  double bytes_left() const { return left_over_done() * bytes; }
  double left_over_done() const {
    return 1.0 * (images - images_done) / std::max<std::int64_t>(images_done, 1);
  }
};

struct CorpusRenderJob {
  Path folder;
  corpus::RenderSettings settings;
  ShardShare share;
  bool force = false;     ///< Render a plan that has not passed its audit.
  bool replace = false;   ///< Discard what was made from another plan or with other settings.
  bool estimate = false;  ///< Only time a few scenes, and write nothing.
  // Each is left out if it has no command.
  corpus::UserModel restyle{corpus::ModelTask::restyle};
  corpus::UserModel score{corpus::ModelTask::score};
  ClusterOptions cluster;
  std::function<void(const RenderProgress&)> on_progress;  ///< After each shard.
};

struct CorpusRenderReport {
  corpus::Rendering rendering;
  int shards_kept = 0;  ///< Of its share, that were there already.
  /// With `estimate`, what the whole share would take.
  RenderProgress work;
  std::vector<std::string> failures;  ///< Shards that a cluster gave up on.
};

/// Makes the shards of its share that are not there yet.
CorpusRenderReport render_corpus(const CorpusRenderJob& job, Warnings& warnings);

/// With ANNY from the asset cache. The plan must outlive it.
corpus::Photographer photographer_for(const corpus::Plan& plan, corpus::ShotOptions options);

}  // namespace ossa
