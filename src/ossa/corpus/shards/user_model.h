#pragma once

#include "ossa/corpus/shards/shard.h"

namespace ossa::corpus {

enum class ModelTask { restyle, score };
inline constexpr std::array<std::string_view, 2> model_task_names{"restyle", "score"};
constexpr const auto& names_of(ModelTask) { return model_task_names; }

/// A user's command that restyles or scores images. docs/corpus-render.md says how it is called.
struct UserModel {
  ModelTask task = ModelTask::restyle;
  std::string command;
  std::string name;
  std::string checkpoint;
  std::string checkpoint_sha256;  ///< If the checkpoint is a file.
  float time_limit_s = 600;       ///< For each image.
};

/// Checks the command and the name, gives a name if there is none, and hashes the checkpoint.
UserModel identify_model(UserModel model);

/// What a model made of one image.
struct ResultRow {
  Id image = 0;
  std::string model;
  std::string checkpoint;
  std::string checkpoint_sha256;
  std::string command;
  // From the corpus's folder.
  std::string input_file;
  std::string file;  ///< Empty for a score.
  double score = std::numeric_limits<double>::quiet_NaN();

  static void columns(auto&& column) {
    using Row = ResultRow;
    column("image", &Row::image);
    column("model", &Row::model);
    column("checkpoint", &Row::checkpoint);
    column("checkpoint_sha256", &Row::checkpoint_sha256);
    column("command", &Row::command);
    column("input_file", &Row::input_file);
    column("file", &Row::file);
    column("score", &Row::score);
  }
};

/// One model's pass over a rendering. It leaves a bundle, such as `score-sharpness`, in each shard.
struct ModelPass {
  /// `before` restyled the images that this one is to look at.
  ModelPass(const Rendering& rendering, UserModel user_model, const ModelPass* before = nullptr);

  UserModel model;
  std::string bundle_name;
  std::string input_bundle;  ///< Empty for the rendered images themselves.
  std::string stamp;
};

/// On a shard that is whole. Returns the size of the results in bytes. If the command fails or
/// gives something unusable, that is an Error with its last words, and nothing is published.
std::uint64_t run_model_pass(const ModelPass& pass, const Rendering& rendering, int shard);

struct ModelResults {
  Bundle bundle;
  std::vector<ResultRow> rows;  ///< In the order of the shard's images.
};

/// The bundles of results in a shard, by name.
std::vector<Path> result_folders(const Path& shard_folder);
/// Results that are not one for each of the shard's images are an Error.
ModelResults read_results(const Path& folder, const Shard& shard);

}  // namespace ossa::corpus
