#include "ossa/pipeline/body.h"

#include "ossa/base/parallel.h"
#include "ossa/body/anny/asset.h"
#include "ossa/humanoid/find.h"
#include "ossa/pipeline/assets.h"
#include "ossa/rig/convert/convert.h"

namespace ossa {
namespace {

anny::Phenotype choose_phenotype(const anny::Model& model, const BodyOptions& options) {
  anny::Phenotype phenotype;
  if (options.random_seed) phenotype = anny::random_phenotype(*options.random_seed);
  if (options.preset != nullptr) phenotype = with_preset(phenotype, *options.preset);
  for (const anny::Parameter& parameter : options.parameters) set_parameter(phenotype, parameter);
  return options.stature_m ? with_stature(model, phenotype, *options.stature_m) : phenotype;
}

Scene rigged_body(const anny::Model& model, const anny::Identity& identity,
                  const BodyOptions& options, Warnings& warnings) {
  Scene scene = make_character(model, identity, options.faces);
  if (options.face) add_face_shapes(scene, model);
  Humanoid body = complete_humanoid(scene, *scene.declared_roles);
  if (options.skeleton) body = convert_rig(scene, body, *options.skeleton).body;
  mend(scene, body, options.mend, warnings);
  return scene;
}

/// Each morph's body is rigged in full, so that helper joints and sockets move as it needs.
void add_morphs(BodyReport& body, const anny::Model& model, BodyOptions options,
                Warnings& warnings) {
  options.face = false;
  std::vector<Scene> others(options.morphs.size());
  parallel_for(others.size(), [&](std::size_t i) {
    Warnings as_for_the_body;
    const anny::Phenotype phenotype = with_preset(body.recipe.body, *options.morphs[i]);
    others[i] = rigged_body(model, evaluate(model, phenotype), options, as_for_the_body);
  });
  for (std::size_t i = 0; i < others.size(); ++i) {
    const std::string name(options.morphs[i]->name);
    const anny::Phenotype phenotype = with_preset(body.recipe.body, *options.morphs[i]);
    if (phenotype == body.recipe.body) {
      warn(warnings, "the morph {} is left out, since the body has that shape already", name);
    } else if (body.recipe.morphs.emplace(name, phenotype).second) {
      anny::add_shape_morph(body.scene, name, others[i]);
    }
  }
}

}  // namespace

anny::Faces faces_for(const Path& output) {
  const std::string extension = extension_of(output);
  const bool holds_quads = extension == ".fbx" || extension == ".obj" || extension == ".ply" ||
                           extension.starts_with(".usd");
  return holds_quads ? anny::Faces::quads : anny::Faces::triangles;
}

anny::Model load_anny() { return anny::unpack_model(require_asset(anny::asset())); }

BodyReport make_body(const anny::Model& model, const BodyOptions& options, Warnings& warnings) {
  const anny::Phenotype phenotype = choose_phenotype(model, options);
  const anny::Identity identity = evaluate(model, phenotype);
  BodyReport body{
      rigged_body(model, identity, options, warnings), {phenotype}, measure(model, identity)};
  add_morphs(body, model, options, warnings);
  record_recipe(body.scene.meshes.front(), body.recipe);
  return body;
}

}  // namespace ossa
