// 0.x stores the properties of a Unity shader beside each glTF material. 1.0 uses the material
// itself, with VRMC_materials_mtoon for the rest.

#include <set>

#include <glm/gtc/color_space.hpp>

#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/vrm/migrate.h"
#include "ossa/formats/gltf/writing.h"

namespace ossa::gltf {
namespace {

/// One entry of `materialProperties`.
struct Shader {
  const Json& json;
  const Scene& scene;

  float number(std::string_view key, float usual) const {
    return json["floatProperties"].get(key, usual);
  }
  Vec4 vector(std::string_view key, Vec4 usual) const {
    return json["vectorProperties"].get(key, usual);
  }
  Vec3 color(std::string_view key, Vec3 usual) const {
    return v0_color(vector(key, Vec4(usual, 1)));
  }

  /// All textures but the sphere map share the main one's transform.
  TextureUse texture(std::string_view key) const {
    const int index = json["textureProperties"].get(key, none);
    if (index < 0 || index >= std::ssize(scene.textures)) return {};
    if (key == "_SphereAdd") return {index};
    const Vec4 main = vector("_MainTex", {0, 0, 1, 1});
    const Vec2 scale(main.z, main.w);
    return {.texture = index, .offset = v0_uv_offset(Vec2(main), scale), .scale = scale};
  }

  AlphaMode alpha_mode() const {
    const std::string name = json.text("shader");
    const Json& keywords = json["keywordMap"];
    if (name.starts_with("VRM/UnlitTransparent") || keywords.get("_ALPHABLEND_ON", false)) {
      return AlphaMode::blend;
    }
    const bool cut = name == "VRM/UnlitCutout" || keywords.get("_ALPHATEST_ON", false);
    return cut ? AlphaMode::mask : AlphaMode::opaque;
  }
  bool blends_with_depth() const {
    return alpha_mode() == AlphaMode::blend && number("_ZWrite", 0) == 1;
  }
  int queue() const { return json.get("renderQueue", 0); }
};

/// 1.0 keeps only the order of blended materials: 0 to 9 for those that write depth, and -9 to 0
/// for the others.
int queue_offset(const Shader& shader, std::span<const Json> all) {
  constexpr int widest = 9;
  if (shader.alpha_mode() != AlphaMode::blend) return 0;
  const bool depth = shader.blends_with_depth();
  std::set<int> passed;
  for (const Json& json : all) {
    const Shader other{json, shader.scene};
    if (other.alpha_mode() != AlphaMode::blend || other.blends_with_depth() != depth) continue;
    if (depth ? other.queue() < shader.queue() : other.queue() > shader.queue())
      passed.insert(other.queue());
  }
  return (depth ? 1 : -1) * std::min<int>(std::ssize(passed), widest);
}

Json mtoon_of(const Shader& it) {
  constexpr Names<3> outline_modes{"none", "worldCoordinates", "screenCoordinates"};
  // 0.x shades from `shift` up to `full`; 1.0 gives that range's middle and half its width.
  const float shift = it.number("_ShadeShift", 0);
  const float full = glm::mix(1.0f, shift, it.number("_ShadeToony", 0.9f));
  const bool mixes_outline = it.number("_OutlineColorMode", 0) == 1;
  const auto outline_mode =
      static_cast<int>(std::clamp(it.number("_OutlineWidthMode", 0), 0.f, 2.f));
  // 0.x gives centimetres, or hundredths of half the screen's height; 1.0 gives metres, or heights.
  const float outline_units = outline_modes[outline_mode] == "screenCoordinates" ? 200 : 100;
  Json mtoon = object({
      {"specVersion", "1.0"},
      {"transparentWithZWrite", it.blends_with_depth()},
      {"shadeColorFactor", it.color("_ShadeColor", {0.97f, 0.81f, 0.86f})},
      {"shadingShiftFactor", -(shift + full) / 2},
      {"shadingToonyFactor", std::clamp(1 - (full - shift) / 2, 0.0f, 1.0f)},
      {"giEqualizationFactor",
       1 - std::clamp(it.number("_IndirectLightIntensity", 0.1f), 0.f, 1.f)},
      {"matcapFactor", Vec3(it.texture("_SphereAdd").texture == none ? 0 : 1)},
      {"parametricRimColorFactor", it.color("_RimColor", Vec3(0))},
      {"parametricRimFresnelPowerFactor", it.number("_RimFresnelPower", 1)},
      {"parametricRimLiftFactor", it.number("_RimLift", 0)},
      {"rimLightingMixFactor", it.number("_RimLightingMix", 0)},
      {"outlineWidthMode", outline_modes[outline_mode]},
      {"outlineWidthFactor", it.number("_OutlineWidth", 0) / outline_units},
      {"outlineColorFactor", it.color("_OutlineColor", Vec3(0))},
      {"outlineLightingMixFactor", mixes_outline ? it.number("_OutlineLightingMix", 1) : 0.0f},
      {"uvAnimationScrollXSpeedFactor", it.number("_UvAnimScrollX", 0)},
      {"uvAnimationScrollYSpeedFactor", -it.number("_UvAnimScrollY", 0)},
      {"uvAnimationRotationSpeedFactor", 2 * pi * it.number("_UvAnimRotation", 0)},
  });
  for (const auto& [old_key, key] : {std::pair("_ShadeTexture", "shadeMultiplyTexture"),
                                     {"_SphereAdd", "matcapTexture"},
                                     {"_RimTexture", "rimMultiplyTexture"},
                                     {"_OutlineWidthTexture", "outlineWidthMultiplyTexture"},
                                     {"_UvAnimMaskTexture", "uvAnimationMaskTexture"}}) {
    if (it.texture(old_key).texture != none) write_texture_use(it.texture(old_key), mtoon.at(key));
  }
  return mtoon;
}

void apply_unlit(const Shader& shader, Material& material) {
  material.unlit = true;  // Also how a player without MToon shows it best.
  material.base_color = v0_color(shader.vector("_Color", Vec4(1)));
  material.base_color_map = shader.texture("_MainTex");
  material.alpha_mode = shader.alpha_mode();
  material.alpha_cutoff = shader.number("_Cutoff", 0.5f);
}

void apply_mtoon(const Shader& shader, int offset, Material& material) {
  apply_unlit(shader, material);
  material.normal_map = shader.texture("_BumpMap");
  material.normal_scale = shader.number("_BumpScale", 1);
  material.emissive = shader.vector("_EmissionColor", Vec4(0));  // Unity keeps this one linear.
  material.emissive_map = shader.texture("_EmissionMap");
  material.double_sided = shader.number("_CullMode", 2) != 2;
  Json carried = reopen(material.carried);
  Json& mtoon = carried.at("extensions").at("VRMC_materials_mtoon");
  mtoon = mtoon_of(shader);
  mtoon.set("renderQueueOffsetNumber", offset);
  recarry(material.carried, std::move(carried), 0);
}

}  // namespace

Vec4 v0_color(Vec4 srgb) { return convertSRGBToLinear(clamp(srgb, 0.0f, 1.0f)); }

void migrate_materials(const Json& old, Scene& scene, Warnings& warnings) {
  const std::span<const Json> all = old.list("materialProperties");
  for (std::size_t m = 0; m < std::min(all.size(), scene.materials.size()); ++m) {
    const Shader shader{all[m], scene};
    Material& material = scene.materials[m];
    const std::string name = all[m].text("shader");
    if (name == "VRM/MToon") {
      apply_mtoon(shader, queue_offset(shader, all), material);
      if (shader.texture("_ReceiveShadowTexture").texture != none ||
          shader.texture("_ShadingGradeTexture").texture != none) {
        warn(warnings, "material \"{}\": MToon 1.0 has no shadow or shading-grade texture",
             material.name);
      }
    } else if (name.starts_with("VRM/Unlit")) {
      apply_unlit(shader, material);
    } else if (name != "VRM_USE_GLTFSHADER") {
      warn(warnings, "material \"{}\": the shader {} gives way to its glTF material", material.name,
           name);
    }
  }
}

}  // namespace ossa::gltf
