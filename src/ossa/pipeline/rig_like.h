#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/formats/format.h"
#include "ossa/rig/like/like.h"
#include "ossa/rig/weights/bind.h"

namespace ossa {

struct LikeOptions {
  std::string model;  ///< The rigged file, or a `builtin:` name.
  std::optional<float> height_m;
  bool keep_clips = true;  ///< Put the model's clips on the result.
};

struct LikeReport {
  LikeFit fit;
  BindReport skin;
  std::size_t clips = 0;
  std::vector<std::string> failures;  ///< Why the fit is not to be trusted, if it is not.
};

/// Rigs the meshes of a scene that has no joints as the model is rigged. `read` is
/// what the scene was read with: its `up` and `facing` settle how the mesh lies. The model's files
/// are added to the scene's origin.
LikeReport rig_like(Scene& scene, const LikeOptions& options, const ReadOptions& read,
                    Warnings& warnings);

}  // namespace ossa
