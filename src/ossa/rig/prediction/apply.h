#pragma once

#include "ossa/rig/prediction/prediction.h"

namespace ossa {

struct PredictedSkin {
  std::size_t rows = 0;  ///< Of the prediction's weights; 0 if it had none and got ours.
  float leaked = 0;      ///< The mean share of a vertex's weight that was removed as leaks.
  std::size_t filled_vertices = 0;  ///< Those that it left without weight, and that got ours.
};

/// Rigs a scene as predicted. With `keep_skeleton` only the weights are taken, for the scene's own
/// joints. Otherwise it must have none. Vertices stay where they are.
PredictedSkin apply_prediction(Scene& scene, Prediction prediction, bool keep_skeleton,
                               Warnings& warnings);

}  // namespace ossa
