#pragma once

#include "ossa/base/error.h"
#include "ossa/render/figure.h"
#include "ossa/runtime/skin.h"

namespace ossa {

struct PaintOptions {
  bool clay = false;  ///< One matt colour. Cut-outs, such as hair and lashes, keep their shape.
  int max_texture = 1024;    ///< Larger images are scaled down to this many pixels a side.
  bool normal_maps = false;  ///< They take time to decode, and small pictures do not show them.
};

/// The triangles and looks of a scene's meshes, over the vertices that the skinner gives: a figure
/// that lacks only positions and normals. An image that cannot be read is left out, with a warning.
Figure unposed_figure(const Scene& scene, const Skinner& skinner, const PaintOptions& options,
                      Warnings& warnings);

}  // namespace ossa
