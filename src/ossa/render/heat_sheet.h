#pragma once

#include <span>
#include <string>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/media/bitmap.h"
#include "ossa/model/scene.h"
#include "ossa/render/heat.h"

namespace ossa {

struct HeatSheetOptions {
  std::string title;
  HeatScale scale;
  std::vector<std::string> sides{"front", "left", "back"};
  PixelSize cell{360, 420};
  RoleMap roles;  ///< Tells which way the body faces; if empty, that is +Z.
};

/// The scene at rest from each side, coloured by one value a vertex, with a legend. `values` are in
/// the order of `skin_points`; NaN is grey.
Bitmap draw_heat_sheet(const Scene& scene, std::span<const float> values,
                       const HeatSheetOptions& options, Warnings& warnings);

}  // namespace ossa
