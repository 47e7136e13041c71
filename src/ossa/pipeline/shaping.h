#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/model/scene.h"

namespace ossa {

struct ShapeOptions {
  Path templates;  ///< A TOML file of templates to add.
  std::string template_name;
  std::vector<MorphWeight> shape;  ///< Beside the template's weights, and in place of any it names.
  bool bake = false;               ///< Leave a plain character of that shape.
};

/// Gives a character the figure that the options name. With none, it is left alone.
void apply_shape(Scene& scene, const ShapeOptions& options);

}  // namespace ossa
