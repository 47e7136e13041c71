#pragma once

#include <span>

#include "ossa/assets/asset.h"
#include "ossa/mocap/vision/network.h"

namespace ossa::mocap {

/// MediaPipe's networks. The body models' outputs are landmarks, presence, heatmaps and 3D points;
/// their segmentation, a quarter of their work or more, is cut.
enum class PoseModel { detector, body_full, body_heavy, hand };

const Asset& pose_asset();

/// Google's name for it: "pose_landmark_heavy".
std::string name_of(PoseModel model);

/// Loads, side by side, those that this process has not yet. They are compiled once, and kept in
/// the asset cache. Throws if the runtime or the asset is missing.
void load_models(std::span<const PoseModel> models);
Network make_network(PoseModel model);

/// Runs each model on a fixed pattern, and throws unless it gives the known values. Returns a line
/// that says so.
std::string test_models();

}  // namespace ossa::mocap
