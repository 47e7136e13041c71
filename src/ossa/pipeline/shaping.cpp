#include "ossa/pipeline/shaping.h"

#include "ossa/base/error.h"
#include "ossa/body/templates.h"
#include "ossa/model/shape.h"

namespace ossa {

void apply_shape(Scene& scene, const ShapeOptions& options) {
  if (!options.templates.empty()) load_templates(scene, options.templates);
  const std::vector<Path>& files = scene.origin.files;
  with_context(files.empty() ? "the character" : to_string(files.front()), [&] {
    std::vector<MorphWeight> shape = options.shape;  // The first weight of a name counts.
    if (!options.template_name.empty()) {
      const BodyTemplate& figure = template_named(scene, options.template_name);
      std::ranges::copy(figure.shape, std::back_inserter(shape));
      apply_textures(scene, figure);
    }
    if (!shape.empty() || !options.template_name.empty()) set_shape(scene, shape);
  });
  if (!options.bake) return;
  bake_shape(scene);
  drop_templates(scene);
}

}  // namespace ossa
