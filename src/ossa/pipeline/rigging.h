#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/pipeline/conform_rig.h"
#include "ossa/pipeline/prediction.h"
#include "ossa/pipeline/rig_like.h"
#include "ossa/rig/fit/fit.h"
#include "ossa/rig/mend/mend.h"
#include "ossa/rig/weights/bind.h"

namespace ossa {

struct RigOptions {
  ConformOptions conform;
  MendOptions mend;  ///< For a humanoid skeleton that is made here.
  Path hints;
  Path write_hints;
  bool refit = false;
  bool keep_skeleton = false;  ///< With a prediction, only its weights are taken.
  PredictionOptions prediction;
  std::string like;        ///< A rigged file, or a `builtin:` name, whose skeleton is to be fitted.
  bool like_clips = true;  ///< Whether its clips come too.
};

enum class RigMethod {
  as_rigged,      ///< It had a usable skin, which it keeps.
  fitted,         ///< A humanoid skeleton was fitted to its shape.
  kept_skeleton,  ///< Its own joints were given weights.
  predicted,      ///< By a learned rigger.
  like,           ///< Another rig's skeleton was fitted to it.
};

std::string_view method_name(RigMethod method);

struct RigReport {
  RigMethod method = RigMethod::as_rigged;
  ConformReport conform;
  std::optional<BodyFit> fit;  ///< In the mesh's own units; `conform.scale` makes them metres.
  std::optional<BindReport> bound;
  std::optional<PredictedSkin> predicted;
  std::optional<LikeReport> like;     ///< Has failures of its own.
  std::vector<std::string> failures;  ///< Why the rig should not be used as it is.
  std::vector<OutputFile> files;      ///< Those asked for, not yet written.
  std::vector<Path> inputs;           ///< Which nothing may overwrite.

  /// Hints put a joint off its twin's mirror image, so the weights are meant to be uneven.
  bool pinned_unevenly = false;

  bool made_weights() const { return method != RigMethod::as_rigged; }
};

/// Whether different parts of the character can move apart, by skin or as rigid pieces. A skeleton
/// without weights, or with everything on one joint, cannot do that.
bool has_usable_skin(const Scene& scene);

/// Gives a character whatever it lacks of a skeleton and skin, at the height and on the preset
/// asked for. One that has a usable skin is only conformed, and with default options is left as it
/// is. `read` is what the scene was read with. A mesh that cannot be rigged is an Error that names
/// it and says what to do.
RigReport rig_character(Scene& scene, const RigOptions& options, const ReadOptions& read,
                        Warnings& warnings);

}  // namespace ossa
