#pragma once

#include <optional>
#include <string>

#include "ossa/humanoid/presets.h"
#include "ossa/model/humanoid.h"
#include "ossa/rig/prediction/apply.h"

namespace ossa {

/// Where a learned rigger's result comes from: a file, or a command that makes one.
struct PredictionOptions {
  Path file;
  std::optional<std::string> command;
  float time_limit_s = 600;

  bool wanted() const { return !file.empty() || command; }
};

struct PredictionReport {
  PredictedSkin skin;
  std::optional<Humanoid> body;  ///< If the skeleton is a humanoid.
};

/// Rigs a scene, as it was read, from a learned rigger's result. A predicted humanoid gets the
/// names, hierarchy and axes of `family`. With `keep_skeleton` the model is given the scene's own
/// joints, and only its weights are taken. The mesh is neither moved nor scaled. The prediction's
/// file joins `scene.origin.files`, and errors name it or the command.
PredictionReport rig_by_prediction(Scene& scene, const PredictionOptions& options,
                                   bool keep_skeleton, SkeletonFamily family, Warnings& warnings);

}  // namespace ossa
