#include "ossa/pipeline/body.h"

#include "ossa/base/parallel.h"
#include "ossa/body/anny/asset.h"
#include "ossa/body/anny/inside.h"
#include "ossa/body/anny/limbs.h"
#include "ossa/body/patches.h"
#include "ossa/humanoid/find.h"
#include "ossa/pipeline/fetch.h"
#include "ossa/rig/convert/convert.h"
#include "ossa/rig/sockets.h"

namespace ossa {
namespace {

anny::Phenotype choose_phenotype(const anny::Model& model, const BodyOptions& options) {
  anny::Phenotype phenotype;
  if (options.random_seed) phenotype = anny::random_phenotype(*options.random_seed);
  if (options.preset != nullptr) phenotype = with_preset(phenotype, *options.preset);
  for (const anny::Parameter& parameter : options.parameters) set_parameter(phenotype, parameter);
  return options.stature_m ? with_stature(model, phenotype, *options.stature_m) : phenotype;
}

Humanoid humanoid_in(const Scene& scene) { return complete_humanoid(scene, *scene.declared_roles); }

Scene rigged_body(const anny::Model& model, anny::Identity identity, const BodyOptions& options,
                  Warnings& warnings) {
  pull_joints_inside(model, identity, warnings);
  Scene scene = make_character(model, identity, options.faces);
  if (options.mend.twist == TwistMethod::joints) {
    const std::vector<NodeIndex> idle = anny::join_limb_halves(scene);
    if (options.skeleton) anny::remove_joints(scene, idle);
  }
  if (options.skeleton) convert_rig(scene, humanoid_in(scene), *options.skeleton);
  add_sockets(scene, humanoid_in(scene));
  return scene;
}

/// Each morph's own body is rigged, so that added joints and sockets go where that body has them.
void add_morphs(BodyReport& body, const anny::Model& model, const BodyOptions& options,
                Warnings& warnings) {
  std::vector<std::string> names;
  for (const anny::Preset* preset : options.morphs) {
    const anny::Phenotype phenotype = with_preset(body.recipe.body, *preset);
    if (phenotype == body.recipe.body) {
      warn(warnings, "the morph {} is left out, since the body has that shape already",
           preset->name);
    } else if (body.recipe.morphs.emplace(preset->name, phenotype).second) {
      names.emplace_back(preset->name);
    }
  }
  std::vector<Scene> others(names.size());
  std::vector<Warnings> said(names.size());
  parallel_for(names.size(), [&](std::size_t i) {
    others[i] =
        rigged_body(model, evaluate(model, body.recipe.morphs.at(names[i])), options, said[i]);
  });
  for (std::size_t i = 0; i < names.size(); ++i) {
    anny::add_shape_morph(body.scene, names[i], others[i]);
    add_warnings(warnings, "morph " + names[i], said[i]);
  }
}

}  // namespace

anny::Faces faces_for(const Path& output) {
  const std::string extension = extension_of(output);
  const bool holds_quads = extension == ".fbx" || extension == ".obj" || extension == ".ply" ||
                           extension.starts_with(".usd");
  return holds_quads ? anny::Faces::quads : anny::Faces::triangles;
}

anny::Model load_anny() { return anny::model_of(require_asset(anny::asset())); }

BodyReport make_body(const anny::Model& model, const BodyOptions& options, Warnings& warnings) {
  const anny::Phenotype phenotype = choose_phenotype(model, options);
  const anny::Identity identity = evaluate(model, phenotype);
  BodyReport body{
      rigged_body(model, identity, options, warnings), {phenotype}, measure(model, identity)};
  add_morphs(body, model, options, warnings);
  const Humanoid humanoid = humanoid_in(body.scene);
  assign_patches(body.scene, humanoid);
  mend(body.scene, humanoid, options.mend, warnings);
  if (options.face) add_face_shapes(body.scene, model);
  record_recipe(body.scene.meshes.front(), body.recipe);
  return body;
}

}  // namespace ossa
