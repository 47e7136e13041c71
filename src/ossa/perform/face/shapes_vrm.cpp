#include "ossa/base/text.h"
#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/vrm/migrate.h"
#include "ossa/perform/face/shapes.h"

namespace ossa::perform {
namespace {

using gltf::Json;

Expression read_expression(const Scene& scene, std::string_view name, const Json& json) {
  const auto hides = [&](std::string_view key) {
    return json.text(key, "none") == "none" ? 0.0f : 1.0f;
  };
  Expression expression{lower_case(name), {}, hides("overrideBlink"), hides("overrideMouth")};
  for (const Json& bind : json.list("morphTargetBinds")) {
    const MeshIndex mesh = scene.nodes[bind["node"].as_index("node", scene.nodes.size())].mesh;
    const int target = bind.get("index", none);
    if (mesh == none || target < 0 || target >= std::ssize(scene.meshes[mesh].targets)) continue;
    // Meshes that share a morph each have a bind, but the scene has one weight for them all.
    const MorphIndex morph = scene.meshes[mesh].targets[target].morph;
    if (std::ranges::count(expression.shape, morph, &MorphBind::morph) > 0) continue;
    expression.shape.push_back(
        {morph, std::clamp(bind.get("weight", 1.0f), 0.0f, 1.0f), json.get("isBinary", false)});
  }
  return expression;
}

std::vector<Expression> read_expressions(Scene scene) {
  Warnings of_other_parts;
  gltf::migrate_vrm(scene, of_other_parts);
  const Json root = gltf::reopen(scene.carried);
  std::vector<Expression> shapes;
  for (const char* group : {"preset", "custom"}) {
    for (const auto& [name, json] :
         root["extensions"]["VRMC_vrm"]["expressions"][group].members()) {
      Expression expression = read_expression(scene, name, json);
      if (!expression.shape.empty()) shapes.push_back(std::move(expression));
    }
  }
  return shapes;
}

}  // namespace

std::vector<Expression> vrm_shapes(const Scene& scene, Warnings& warnings) {
  try {
    return read_expressions(scene);
  } catch (const Error& error) {
    warn(warnings, "the VRM expressions cannot be read, so morphs are found by name: {}",
         error.what());
    return {};
  }
}

}  // namespace ossa::perform
