#include "ossa/formats/gltf/vrm/migrate.h"

#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/vrm/expressions.h"
#include "ossa/formats/gltf/vrm/meta.h"

namespace ossa::gltf {
namespace {

using Renaming = std::pair<std::string_view, std::string_view>;

constexpr Renaming preset_names[] = {{"a", "aa"},
                                     {"i", "ih"},
                                     {"u", "ou"},
                                     {"e", "ee"},
                                     {"o", "oh"},
                                     {"joy", "happy"},
                                     {"angry", "angry"},
                                     {"sorrow", "sad"},
                                     {"fun", "relaxed"},
                                     {"blink", "blink"},
                                     {"blink_l", "blinkLeft"},
                                     {"blink_r", "blinkRight"},
                                     {"lookup", "lookUp"},
                                     {"lookdown", "lookDown"},
                                     {"lookleft", "lookLeft"},
                                     {"lookright", "lookRight"},
                                     {"neutral", "neutral"}};
constexpr Renaming color_names[] = {{"_Color", "color"},
                                    {"_EmissionColor", "emissionColor"},
                                    {"_ShadeColor", "shadeColor"},
                                    {"_RimColor", "rimColor"},
                                    {"_OutlineColor", "outlineColor"}};
constexpr Renaming view_names[] = {{"Both", "both"},
                                   {"ThirdPersonOnly", "thirdPersonOnly"},
                                   {"FirstPersonOnly", "firstPersonOnly"}};
constexpr Renaming range_names[] = {{"lookAtHorizontalInner", "rangeMapHorizontalInner"},
                                    {"lookAtHorizontalOuter", "rangeMapHorizontalOuter"},
                                    {"lookAtVerticalDown", "rangeMapVerticalDown"},
                                    {"lookAtVerticalUp", "rangeMapVerticalUp"}};

/// Empty for a name that is not in the table.
std::string_view renamed(std::span<const Renaming> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Renaming::first);
  return found == table.end() ? "" : found->second;
}

/// 0.x names a mesh where 1.0 names each node that shows it.
std::vector<NodeIndex> nodes_showing(const Scene& scene, const Json& holder) {
  std::vector<NodeIndex> nodes;
  const MeshIndex mesh = holder.get("mesh", none);
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (mesh != none && scene.nodes[n].mesh == mesh) nodes.push_back(n);
  }
  return nodes;
}

/// Says whether 1.0 has a way to change that property.
bool add_material_bind(const Json& value, MaterialIndex material, Json& expression) {
  const std::string property = value.text("propertyName");
  const Vec4 target = value.get("targetValue", Vec4(1));
  if (const std::string_view type = renamed(color_names, property); !type.empty()) {
    const Vec4 linear = type == "emissionColor" ? target : v0_color(target);
    expression.at("materialColorBinds")
        .push(object({{"material", material}, {"type", type}, {"targetValue", linear}}));
    return true;
  }
  if (!property.starts_with("_MainTex_ST")) return false;
  const Vec2 scale(target);
  expression.at("textureTransformBinds")
      .push(object({{"material", material},
                    {"scale", scale},
                    {"offset", v0_uv_offset({target.z, target.w}, scale)}}));
  return true;
}

Json migrate_expression(const Json& group, const Scene& scene, Warnings& warnings) {
  Json expression = object({{"isBinary", group.get("isBinary", false)}});
  for (const Json& bind : group.list("binds")) {
    const int target = bind.get("index", none);
    const float weight = std::clamp(bind.get("weight", 100.0f) / 100, 0.0f, 1.0f);
    for (const NodeIndex node : nodes_showing(scene, bind)) {
      if (target < 0 || target >= std::ssize(scene.meshes[scene.nodes[node].mesh].targets))
        continue;
      expression.at("morphTargetBinds")
          .push(object({{"node", node}, {"index", target}, {"weight", weight}}));
    }
  }
  for (const Json& value : group.list("materialValues")) {
    for (MaterialIndex m = 0; m < std::ssize(scene.materials); ++m) {
      if (scene.materials[m].name != value.text("materialName")) continue;
      if (add_material_bind(value, m, expression)) continue;
      warn(warnings, "expression \"{}\": VRM 1.0 cannot change {}, which is left out",
           group.text("name"), value.text("propertyName"));
    }
  }
  return expression;
}

Json migrate_first_person(const Json& first_person, const Scene& scene) {
  Json migrated;
  for (const Json& annotation : first_person.list("meshAnnotations")) {
    const std::string_view type = renamed(view_names, annotation.text("firstPersonFlag"));
    for (const NodeIndex node : nodes_showing(scene, annotation)) {
      migrated.at("meshAnnotations")
          .push(object({{"node", node}, {"type", type.empty() ? "auto" : type}}));
    }
  }
  return migrated;
}

Json migrate_look_at(const Json& first_person, Warnings& warnings) {
  if (!first_person) return {};
  const bool by_morphs = first_person.text("lookAtTypeName") == "BlendShape";
  Json look_at = object({{"type", by_morphs ? "expression" : "bone"},
                         {"offsetFromHeadBone", v0_point(first_person["firstPersonBoneOffset"])}});
  const std::vector<float> straight{0, 0, 0, 1, 1, 1, 1, 0};
  bool curved = false;
  for (const auto& [old_key, key] : range_names) {
    const Json& range = first_person[old_key];
    curved = curved || range.get("curve", straight) != straight;
    look_at.set(key, object({{"inputMaxValue", range.get("xRange", 90.0f)},
                             {"outputScale", range.get("yRange", by_morphs ? 1.0f : 10.0f)}}));
  }
  if (curved) warn(warnings, "VRM 1.0 has no look-at curves, so they become straight lines");
  return look_at;
}

}  // namespace

Json migrate_expressions(const Json& old, const Scene& scene, Warnings& warnings) {
  Json expressions = object();  // Without it, three-vrm drops look-at too.
  for (const Json& group : old["blendShapeMaster"].list("blendShapeGroups")) {
    std::string name(renamed(preset_names, group.text("presetName")));
    const bool is_preset = !name.empty() && !expressions["preset"][name];
    if (!is_preset) name = group.text("name");
    // A custom expression may not take the name of a preset, or of another.
    const auto is_taken = [&] {
      return name.empty() || expressions["custom"][name] || is_preset_expression(name);
    };
    while (!is_preset && is_taken()) name += '_';
    expressions.at(is_preset ? "preset" : "custom")
        .set(name, migrate_expression(group, scene, warnings));
  }
  return expressions;
}

void migrate_vrm(Scene& scene, Warnings& warnings) {
  Json root = reopen(scene.carried);
  const Json old = root.take_from("extensions", "VRM");
  if (!old) return;
  if (!root["extensions"]["VRMC_vrm"]) {
    Json vrm = object({{"meta", migrate_meta(old["meta"], scene)}});
    vrm.set("expressions", migrate_expressions(old, scene, warnings));
    vrm.set_if_any("firstPerson", migrate_first_person(old["firstPerson"], scene));
    vrm.set_if_any("lookAt", migrate_look_at(old["firstPerson"], warnings));
    root.at("extensions").set("VRMC_vrm", std::move(vrm));
    root.at("extensions").set_if_any("VRMC_springBone", migrate_springs(old, scene));
    migrate_materials(old, scene, warnings);
    warn(warnings,
         "the terms of VRM 0.x are restated in those of 1.0; check them before you share it");
  }
  recarry(scene.carried, std::move(root), scene.nodes.size());
}

}  // namespace ossa::gltf
