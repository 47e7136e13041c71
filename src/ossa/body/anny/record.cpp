#include "ossa/body/anny/record.h"

#include <nlohmann/json.hpp>

#include "ossa/base/error.h"

namespace ossa::anny {
namespace {

using Json = nlohmann::ordered_json;

constexpr int recipe_version = 1;

Json carried_json(const Mesh& mesh) {
  return mesh.carried.json.empty() ? Json::object() : Json::parse(mesh.carried.json);
}

Json to_json(const Phenotype& phenotype) {
  // By way of text, so that 0.3f is written as 0.3.
  const auto shortest = [](float value) {
    return Json::parse(fmt::to_string(value)).get<double>();
  };
  Json json;
  for (const Trait& trait : traits) json[trait.name] = shortest(phenotype.*trait.value);
  for (const auto& [name, value] : phenotype.local_changes) json[name] = shortest(value);
  return json;
}

Phenotype to_phenotype(const Json& json) {
  Phenotype phenotype;
  for (const auto& [name, value] : json.items()) set_parameter(phenotype, {name, value});
  check_ranges(phenotype);
  return phenotype;
}

Recipe to_recipe(const Json& json) {
  if (json.at("version") != recipe_version) fail("is of another version; update Ossa");
  Recipe recipe{to_phenotype(json.at("phenotype"))};
  for (const auto& [name, morph] : json.at("morphs").items())
    recipe.morphs[name] = to_phenotype(morph);
  return recipe;
}

}  // namespace

std::string phenotype_json(const Phenotype& phenotype) { return to_json(phenotype).dump(); }

void record_recipe(Mesh& mesh, const Recipe& recipe) {
  Json morphs = Json::object();
  for (const auto& [name, phenotype] : recipe.morphs) morphs[name] = to_json(phenotype);
  Json json = carried_json(mesh);
  json["extras"]["anny"] = {
      {"version", recipe_version}, {"phenotype", to_json(recipe.body)}, {"morphs", morphs}};
  mesh.carried.json = json.dump();
}

std::optional<Recipe> recorded_recipe(const Mesh& mesh) {
  const Json json = carried_json(mesh);
  if (!json.contains("extras") || !json["extras"].contains("anny")) return std::nullopt;
  return with_context(fmt::format("mesh \"{}\": extras.anny", mesh.name), [&] {
    try {
      return to_recipe(json["extras"]["anny"]);
    } catch (const Json::exception&) {
      fail("is not as `ossa body` writes it; make the body again");
    }
  });
}

}  // namespace ossa::anny
