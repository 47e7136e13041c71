#include "ossa/body/morph/morph.h"

#include "ossa/body/morph/skin_template.h"
#include "ossa/body/morph/store.h"

namespace ossa {

using namespace morphing;

DesignReport add_design(Scene& scene, const MorphBase& base, const std::string& name, Scene design,
                        const DesignOptions& options, Warnings& warnings) {
  const Design placed = place_design(base, std::move(design), options.height, warnings);
  const OuterSkin target(placed.mesh.positions, outer_triangles(placed.mesh));
  const FittedShape fit = fit_design(scene, base, placed, target, options.registration);
  if (!std::ranges::all_of(fit.skin, is_finite) || !std::ranges::all_of(fit.joints, is_finite)) {
    fail("the base cannot be fitted to it; give a whole standing body, with its limbs apart");
  }
  store_shape(scene, base, fit, name);
  if (options.pose_clip) {
    Clip clip = pose_clip(scene, base, fit, name + "_pose");
    std::erase_if(scene.clips, [&](const Clip& old) { return old.name == clip.name; });
    scene.clips.push_back(std::move(clip));
  }
  if (options.bake_size > 0) {
    const DesignLook look(placed, target, warnings);
    store_skin_template(scene, name,
                        bake_skin(scene, base, fit, look, options.bake_size, warnings));
  }
  return {.name = name,
          .rigged = placed.rigged,
          .exact = fit.exact,
          .height_m = placed.height / length(Vec3(base.to_stage[0])),
          .rescaled = placed.rescaled,
          .stray_parts = placed.stray_parts,
          .largest_turn_deg = degrees(largest_swing(base, fit.pose)),
          .placement = inverse(base.to_stage) * placed.to_stage,
          .quality = measure_fit(base, placed, target, fit)};
}

}  // namespace ossa
