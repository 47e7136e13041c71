#pragma once

#include <optional>

#include "ossa/body/anny/phenotype.h"
#include "ossa/model/mesh.h"

namespace ossa::anny {

/// What a body and its shape morphs were made from. With it, `evaluate` gives their helper points
/// again, to which MakeHuman's clothes are bound.
struct Recipe {
  Phenotype body;
  std::map<std::string, Phenotype> morphs;

  bool operator==(const Recipe&) const = default;
};

/// A JSON object of every trait and of the local changes, by the names that `--set` takes.
std::string phenotype_json(const Phenotype& phenotype);

/// In the mesh's `extras.anny`; docs/body.md gives the layout.
void record_recipe(Mesh& mesh, const Recipe& recipe);
/// Empty for a mesh that has none. A faulty or newer one is an Error.
std::optional<Recipe> recorded_recipe(const Mesh& mesh);

}  // namespace ossa::anny
