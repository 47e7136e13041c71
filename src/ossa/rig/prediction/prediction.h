#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/model/scene.h"

namespace ossa {

/// What a learned rigger says of a mesh; docs/learned-riggers.md describes its file.
struct Prediction {
  std::vector<Vec3> joints;        ///< Empty where it only weights a skeleton that it was given.
  std::vector<int> parents;        ///< `none` for a root. In any order, but without cycles.
  std::vector<std::string> names;  ///< One a joint, or none.
  /// Where the rows of `weights` are. If empty, on the vertices in the order of `skin_points`.
  std::vector<Vec3> points;
  std::vector<float> weights;  ///< Row after row, with any sums; empty for a skeleton alone.
  std::size_t columns = 0;

  std::size_t rows() const { return columns == 0 ? 0 : weights.size() / columns; }
};

/// Reads an `.npz`, and checks all that can be checked without the mesh.
Prediction decode_prediction(std::string_view bytes);

/// The `.npz` that a predictor is given: the mesh in its bind pose and, if wanted, its joints.
std::string encode_request(const Scene& scene, bool with_skeleton);

}  // namespace ossa
