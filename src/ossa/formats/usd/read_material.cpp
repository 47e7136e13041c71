#include "ossa/base/text.h"
#include "ossa/formats/polygons/textures.h"
#include "ossa/formats/usd/reading.h"

namespace ossa::usd {
namespace {

/// What feeds an input: a shader's output, or else a value.
struct Feed {
  const Prim* shader = nullptr;
  std::string output;
  Value value;

  bool is(std::string_view id) const {
    return shader != nullptr && text_of(*shader, "info:id") == id;
  }
};

/// Follows connections through the interfaces of materials and node graphs.
Feed feed_of(const Reading& in, const Prim& prim, std::string_view name) {
  constexpr int longest_chain = 64;  // Connections may form a cycle.
  Feed feed;
  const Property* property = find_property(prim, name);
  for (int step = 0; step < longest_chain && property != nullptr; ++step) {
    if (!value_of(*property).empty()) feed.value = value_of(*property);
    const std::size_t dot = property->source.find('.');
    const Prim* source = in.find(property->source.substr(0, dot));
    if (source == nullptr || dot == std::string::npos) break;
    const std::string output = property->source.substr(dot + 1);
    if (source->type == "Shader" && output.starts_with("outputs:")) {
      return {source, output, feed.value};
    }
    property = find_property(*source, output);
  }
  return feed;
}

/// Whether a Material can say what `texel * scale + bias` does to one channel of an input.
bool is_plain(std::string_view input, Vec4 scale, Vec4 bias, int channel) {
  if (input == "normal") return scale.x * scale.y > 0;  // Green may point the other way.
  const float expected = input == "occlusion" && bias[channel] != 0 ? 1 - scale[channel] : 0;
  return std::abs(bias[channel] - expected) < 1e-3f;
}

class SurfaceReader {
 public:
  SurfaceReader(Reading& in, const Prim& surface, MaterialIndex index)
      : in_(in), surface_(surface), index_(index) {}

  void read(Material& it) {
    const Input color = input("diffuseColor", Vec3(0.18f));
    const Input opacity = input("opacity", Vec3(1));
    const Input emission = input("emissiveColor", Vec3(0));
    const Input roughness = input("roughness", Vec3(0.5f));
    const Input metallic = input("metallic", Vec3(0));
    const Input occlusion = input("occlusion", Vec3(1));
    const Input normal = input("normal", Vec3(2));
    it.base_color = clamp(Vec4(color.factor, opacity.factor.x), 0.0f, 1.0f);
    it.base_color_map = color.map.use;
    it.emissive = max(emission.factor, 0.0f);
    it.emissive_map = emission.map.use;
    it.roughness = std::clamp(roughness.factor.x, 0.0f, 1.0f);
    it.metallic = std::clamp(metallic.factor.x, 0.0f, 1.0f);
    it.normal_map = normal.map.use;
    it.normal_scale = get(surface_, "ossa:normalScale", 1.0f);
    if (occlusion.map.use.texture != none) {
      it.occlusion_strength = std::clamp(occlusion.factor.x, 0.0f, 1.0f);
    }
    if (const float cutoff = constant(surface_, "inputs:opacityThreshold", 0.0f); cutoff > 0) {
      it.alpha_mode = AlphaMode::mask;
      it.alpha_cutoff = cutoff;
    } else if (it.base_color.a < 1 || opacity.map.use.texture != none) {
      it.alpha_mode = AlphaMode::blend;
    }
    pack_channel_maps({opacity.map, roughness.map, metallic.map, occlusion.map}, it, in_.scene,
                      in_.warnings);
    if (constant(surface_, "inputs:clearcoat", 0.0f) > 0) in_.lost.emplace("clear coats");
    if (constant(surface_, "inputs:useSpecularWorkflow", 0.0f) > 0) {
      in_.lost.emplace("specular colours");
    }
  }

 private:
  /// A constant, or a texture times a factor. One number fills all of the factor.
  struct Input {
    Vec3 factor;
    ChannelMap map;
  };

  template <class T>
  T constant(const Prim& shader, std::string_view name, T otherwise) const {
    const std::vector<T> items = items_of<T>(feed_of(in_, shader, name).value);
    return items.empty() ? otherwise : items.front();
  }

  std::string text(const Prim& shader, std::string_view name) const {
    const Value value = feed_of(in_, shader, name).value;
    return value.texts.empty() ? "" : value.texts.front();
  }

  Input input(const std::string& name, Vec3 otherwise) {
    const Feed feed = feed_of(in_, surface_, "inputs:" + name);
    const std::vector<float> given = items_of<float>(feed.value);
    Input result{given.empty()      ? otherwise
                 : given.size() < 3 ? Vec3(given[0])
                                    : Vec3(given[0], given[1], given[2])};
    if (feed.is("UsdPrimvarReader_float3")) result.factor = Vec3(1);  // The mesh's colours.
    if (!feed.is("UsdUVTexture") || text(*feed.shader, "inputs:file").empty()) return result;
    const std::size_t channel = std::string_view("rgba").find(feed.output.back());
    const bool whole = feed.output.size() > std::string_view("outputs:r").size() || channel > 3;
    result.map = {use_of(*feed.shader), whole ? 0 : static_cast<int>(channel)};
    if (in_.scene.images[in_.scene.textures[result.map.use.texture].image].bytes.empty()) {
      return result;
    }
    const Vec4 scale = constant(*feed.shader, "inputs:scale", Vec4(1));
    if (!is_plain(name, scale, constant(*feed.shader, "inputs:bias", Vec4(0)),
                  result.map.channel)) {
      in_.lost.insert(fmt::format("the scale and bias of {} maps", name));
      return result;
    }
    result.factor = whole ? Vec3(scale) : Vec3(scale[result.map.channel]);
    return result;
  }

  ImageIndex image_at(const std::string& asset) {
    const auto [entry, is_new] = in_.images.try_emplace(asset);
    if (!is_new) return entry->second;
    const auto found = in_.stage.assets.find(asset);
    const bool missing = found == in_.stage.assets.end();
    if (missing) warn(in_.warnings, "texture \"{}\" is missing, or may not be read", asset);
    // A file in a package is "package.usdz[folder/name.png]".
    std::string name = valid_utf8(asset.substr(asset.find_last_of("/[") + 1));
    std::erase(name, ']');
    entry->second = add_image(in_.scene, name, missing ? "" : found->second, in_.warnings);
    return entry->second;
  }

  Wrap wrap_of(const Prim& shader, std::string_view name) const {
    const std::string mode = text(shader, name);
    if (mode == "clamp" || mode == "black") return Wrap::clamp;
    return mode == "mirror" ? Wrap::mirror : Wrap::repeat;
  }

  TextureUse use_of(const Prim& shader) {
    TextureUse use{texture_of(in_.scene, image_at(text(shader, "inputs:file")),
                              wrap_of(shader, "inputs:wrapS"), wrap_of(shader, "inputs:wrapT"))};
    Feed coordinates = feed_of(in_, shader, "inputs:st");
    if (coordinates.is("UsdTransform2d")) {
      const Prim& placement = *coordinates.shader;
      use.offset = constant(placement, "inputs:translation", Vec2(0));
      use.rotation_rad = radians(constant(placement, "inputs:rotation", 0.0f));
      use.scale = constant(placement, "inputs:scale", Vec2(1));
      use = with_v_down(use);
      coordinates = feed_of(in_, placement, "inputs:in");
    }
    if (coordinates.shader != nullptr)
      use.uv_set = uv_set(text(*coordinates.shader, "inputs:varname"));
    return use;
  }

  /// "st1" is set 1, and so on; other names take the first free number.
  int uv_set(const std::string& primvar) {
    std::map<int, std::string>& choices = in_.uv_choices[index_];
    const bool numbered = matches_glob("st?", primvar) && primvar[2] >= '1' && primvar[2] <= '9';
    int set = numbered ? primvar[2] - '0' : 0;
    while (choices.try_emplace(set, primvar).first->second != primvar) ++set;
    return set;
  }

  Reading& in_;
  const Prim& surface_;
  MaterialIndex index_;
};

}  // namespace

MaterialIndex read_material(Reading& in, const std::string& path) {
  const Prim* prim = in.find(path);
  if (prim == nullptr) return none;
  const auto [entry, is_new] = in.materials.try_emplace(path, in.scene.materials.size());
  if (!is_new) return entry->second;
  Material material{.name = valid_utf8(name_of(*prim)), .metallic = 0};
  if (const Feed surface = feed_of(in, *prim, "outputs:surface"); surface.is("UsdPreviewSurface")) {
    SurfaceReader(in, *surface.shader, entry->second).read(material);
  } else {
    in.lost.emplace("shaders other than UsdPreviewSurface");
  }
  in.scene.materials.push_back(std::move(material));
  return entry->second;
}

}  // namespace ossa::usd
