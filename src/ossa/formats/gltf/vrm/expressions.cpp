#include "ossa/formats/gltf/vrm/expressions.h"

#include <set>

#include "ossa/base/text.h"
#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/schema.h"

namespace ossa::gltf {
namespace {

constexpr Names<18> presets{"happy",    "angry",     "sad",        "relaxed", "surprised",
                            "aa",       "ih",        "ou",         "ee",      "oh",
                            "blink",    "blinkLeft", "blinkRight", "lookUp",  "lookDown",
                            "lookLeft", "lookRight", "neutral"};

/// A morph called "Blink" is meant as the preset.
std::string as_expression(const std::string& name) {
  const auto preset = std::ranges::find(presets, lower_case(name), lower_case);
  return preset == presets.end() ? name : std::string(*preset);
}

/// The morph that an expression sets fully, if it sets no other.
MorphIndex sole_morph(const Scene& scene, const Json& expression) {
  std::set<MorphIndex> morphs;
  for (const Json& bind : expression.list("morphTargetBinds")) {
    if (bind.get("weight", 1.0f) != 1) return none;
    morphs.insert(bound_morph(scene, bind));
  }
  return morphs.size() == 1 ? *morphs.begin() : none;
}

/// A bind names a node in VRM 1.0, and a mesh in 0.x.
MeshIndex bound_mesh(const Scene& scene, const Json& bind) {
  if (!bind["node"]) return bind.get("mesh", none);
  return scene.nodes[bind.index("node", scene.nodes.size())].mesh;
}

}  // namespace

bool is_preset_expression(std::string_view name) { return is_among(name, presets); }

bool is_gaze_expression(std::string_view name) {
  return name.starts_with("look") && is_preset_expression(name);
}

MorphIndex bound_morph(const Scene& scene, const Json& bind) {
  const MeshIndex mesh = scene.nodes[bind["node"].as_index("node", scene.nodes.size())].mesh;
  const int target = bind.get("index", none);
  if (mesh == none || target < 0 || target >= std::ssize(scene.meshes[mesh].targets)) return none;
  return scene.meshes[mesh].targets[target].morph;
}

void rebind_expressions(Scene& avatar, MeshIndex mesh, std::span<const MorphTarget> before) {
  const std::vector<MorphTarget>& targets = avatar.meshes[mesh].targets;
  Json root = reopen(avatar.carried);
  bool is_edited = false;
  const auto rebind = [&](Json& expression, std::string_view key) {
    Json kept;
    for (Json& bind : expression.take_list(key)) {
      const int old = bind.get("index", none);
      if (bound_mesh(avatar, bind) == mesh && old >= 0 && old < std::ssize(before)) {
        is_edited = true;
        const auto now = std::ranges::find(targets, before[old].morph, &MorphTarget::morph);
        if (now == targets.end()) continue;
        bind.set("index", now - targets.begin());
      }
      kept.push(std::move(bind));
    }
    expression.set_if_any(key, std::move(kept));
  };
  root.each_match("/extensions/VRMC_vrm/expressions/*/*",
                  [&](const std::string&, Json& it) { rebind(it, "morphTargetBinds"); });
  root.each_match("/extensions/VRM/blendShapeMaster/blendShapeGroups/*",
                  [&](const std::string&, Json& it) { rebind(it, "binds"); });
  if (is_edited) recarry(avatar.carried, std::move(root), avatar.nodes.size());
}

Json& expression_named(Json& expressions, const std::string& name) {
  return expressions.at(is_preset_expression(name) ? "preset" : "custom").at(name);
}

Json expressions_from_morphs(const Scene& scene) {
  Json expressions;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (scene.nodes[n].mesh == none) continue;
    const std::vector<MorphTarget>& targets = scene.meshes[scene.nodes[n].mesh].targets;
    for (std::size_t t = 0; t < targets.size(); ++t) {
      const Morph& morph = scene.morphs[targets[t].morph];
      if (morph.kind != MorphKind::expression || morph.name.empty() || targets[t].full_at != 1)
        continue;
      expression_named(expressions, as_expression(morph.name))
          .at("morphTargetBinds")
          .push(object({{"node", n}, {"index", t}, {"weight", 1}}));
    }
  }
  return expressions;
}

std::vector<std::string> expression_names(const Scene& scene, const Json& expressions) {
  std::vector<std::string> names;
  names.reserve(scene.morphs.size());
  for (const Morph& morph : scene.morphs) names.push_back(as_expression(morph.name));
  for (const char* group : {"custom", "preset"}) {
    for (const auto& [name, expression] : expressions[group].members()) {
      if (const MorphIndex morph = sole_morph(scene, expression); morph != none)
        names[morph] = name;
    }
  }
  return names;
}

}  // namespace ossa::gltf
