#include "ossa/pipeline/shaping.h"

#include "ossa/base/error.h"
#include "ossa/body/templates.h"
#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"
#include "ossa/model/shape.h"

namespace ossa {
namespace {

/// Longer legs cover more ground in the same steps.
void take_shape(Scene& scene, std::span<const MorphWeight> shape) {
  const auto is_on_the_spot = [](const Clip& clip) { return clip.ground_velocity != Vec3(0); };
  const std::optional<Humanoid> body = std::ranges::any_of(scene.clips, is_on_the_spot)
                                           ? find_humanoid(scene).humanoid
                                           : std::nullopt;
  const auto leg_m = [&] {
    return body ? leg_length(*body, world_transforms(scene, rest_pose(scene).local)) : 1;
  };
  const float before_m = leg_m();
  set_shape(scene, shape);
  const float growth = leg_m() / before_m;
  for (Clip& clip : scene.clips) clip.ground_velocity *= std::isnormal(growth) ? growth : 1;
}

}  // namespace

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
    if (!shape.empty() || !options.template_name.empty()) take_shape(scene, shape);
  });
  if (!options.bake) return;
  bake_shape(scene);
  drop_templates(scene);
}

}  // namespace ossa
