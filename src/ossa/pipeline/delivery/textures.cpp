#include "ossa/pipeline/delivery/textures.h"

#include <set>

#include "ossa/base/file.h"
#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/formats/gltf/json.h"
#include "ossa/media/codec.h"
#include "ossa/media/resize.h"

namespace ossa {
namespace {

using gltf::Json;

/// What glTF's extensions and MToon mean by a texture slot, from the words in its name.
PixelUse use_of_slot(std::string_view slot) {
  const std::string name = lower_case(slot);
  const auto has = [&](std::string_view word) { return name.find(word) != name.npos; };
  if (has("normal") || has("bumpmap")) return PixelUse::normals;
  const std::array colors{"color",  "diffusetexture", "glossiness", "shademultiply", "shadetexture",
                          "matcap", "sphereadd",      "rim",        "maintex",       "emission"};
  return std::ranges::any_of(colors, has) ? PixelUse::color : PixelUse::data;
}

PixelUse use_of(const Scene& scene, const TemplateTexture& texture) {
  if (texture.slot == "emissive") return PixelUse::color;
  if (texture.slot != "base_color") return use_of_slot(texture.slot);
  const auto material = std::ranges::find(scene.materials, texture.material, &Material::name);
  const bool cut = material != scene.materials.end() && material->alpha_mode != AlphaMode::opaque;
  return cut ? PixelUse::cutout : PixelUse::color;
}

/// Whether anything shows the image itself, and does not only offer it beside another.
bool is_needed(const Scene& scene, ImageIndex image) {
  return std::ranges::count(scene.textures, image, &Texture::image) > 0 ||
         std::ranges::any_of(scene.templates, [&](const BodyTemplate& figure) {
           return std::ranges::count(figure.textures, image, &TemplateTexture::image) > 0;
         });
}

/// Every way in which each image is used.
class ImageUses {
 public:
  explicit ImageUses(const Scene& scene) : scene_(scene), uses_(scene.images.size()) {
    for (const Material& it : scene.materials) {
      const bool opaque = it.alpha_mode == AlphaMode::opaque;
      note(it.base_color_map.texture, opaque ? PixelUse::color : PixelUse::cutout);
      note(it.emissive_map.texture, PixelUse::color);
      note(it.normal_map.texture, PixelUse::normals);
      note(it.metallic_roughness_map.texture, PixelUse::data);
      note(it.occlusion_map.texture, PixelUse::data);
      note_slots(Json::parse(it.carried.json)["extensions"]);
    }
    for (const BodyTemplate& figure : scene.templates) {
      for (const TemplateTexture& it : figure.textures) note_image(it.image, use_of(scene, it));
    }
    const Json root = Json::parse(scene.carried.json);
    for (const Json& material : root["extensions"]["VRM"]["materialProperties"].items()) {
      for (const auto& [slot, texture] : material["textureProperties"].members()) {
        note(texture, use_of_slot(slot));
      }
    }
  }

  /// An image that nothing is known to use, such as a thumbnail, is taken for a picture.
  PixelUse main_use(ImageIndex image) const {
    for (const PixelUse use :
         {PixelUse::cutout, PixelUse::color, PixelUse::normals, PixelUse::data}) {
      if (uses_[image].contains(use)) return use;
    }
    return PixelUse::cutout;
  }

  bool is_both_color_and_data(ImageIndex image) const {
    const std::set<PixelUse>& uses = uses_[image];
    return (uses.contains(PixelUse::color) || uses.contains(PixelUse::cutout)) &&
           (uses.contains(PixelUse::data) || uses.contains(PixelUse::normals));
  }

 private:
  void note_image(ImageIndex image, PixelUse use) {
    if (image >= 0 && image < std::ssize(uses_)) uses_[image].insert(use);
  }

  void note(const Json& texture, PixelUse use) {
    TextureIndex index = none;
    if (!texture.read(index) || index < 0 || index >= std::ssize(scene_.textures)) return;
    note_image(scene_.textures[index].image, use);
    // An extension may name a second image, in another format.
    const Json carried = Json::parse(scene_.textures[index].carried.json);
    for (const Json::Member& extension : carried["extensions"].members()) {
      if (ImageIndex image = none; extension.value["source"].read(image)) note_image(image, use);
    }
  }

  void note_slots(const Json& json) {
    for (const auto& [key, value] : json.members()) {
      if (key.ends_with("Texture")) note(value["index"], use_of_slot(key));
      note_slots(value);
    }
  }

  const Scene& scene_;
  std::vector<std::set<PixelUse>> uses_;
};

/// Returns what was done, or nothing.
std::string limit_image(Image& image, PixelUse use, const TextureLimits& limits) {
  const std::string_view bytes(image.bytes.data(), image.bytes.size());
  const PixelSize size = image_size(bytes);
  const PixelSize fitted = limits.longest_side > 0 ? fit_within(size, limits.longest_side) : size;
  const ImageFormat format = *image_format_of(bytes);
  const bool converts = format == ImageFormat::webp ? !limits.webp : !can_encode(format);
  if (fitted == size && !converts) return {};

  std::vector<std::string> done;
  Bitmap bitmap = decode_image(bytes);
  if (fitted != size) {
    bitmap = resize(bitmap, fitted, use);
    done.push_back(fmt::format("scaled from {}x{} to {}x{}", size.width, size.height, fitted.width,
                               fitted.height));
  }
  const ImageFormat wanted = converts ? ImageFormat::png : format;
  const std::string encoded = encode_image(bitmap, wanted);
  image.bytes = std::vector(encoded.begin(), encoded.end());
  image.mime_type = mime_type_of(wanted);
  if (converts) {
    done.emplace_back("converted to PNG");
    if (!image.uri.empty()) {
      image.uri = to_string(to_path(image.uri).replace_extension(extension_for(wanted)));
    }
  }
  return join(done, " and ");
}

}  // namespace

void limit_textures(Scene& scene, const TextureLimits& limits, Changes& changes,
                    Warnings& warnings) {
  const ImageUses uses(scene);
  std::vector<std::string> done(scene.images.size());
  std::vector<std::string> problems(scene.images.size());
  parallel_for(scene.images.size(), [&](ImageIndex i) {
    if (scene.images[i].bytes.empty()) return;
    // A WebP that is only offered beside a PNG or JPEG harms no importer.
    const bool needed = is_needed(scene, i);
    try {
      done[i] = limit_image(scene.images[i], uses.main_use(i),
                            {limits.longest_side, limits.webp || !needed});
    } catch (const Error& error) {
      problems[i] = error.what();
    }
  });
  for (ImageIndex i = 0; i < std::ssize(scene.images); ++i) {
    const Image& image = scene.images[i];
    const std::string label =
        fmt::format("image {} \"{}\"", i, image.name.empty() ? image.uri : image.name);
    if (!problems[i].empty()) warn(warnings, "{} is left as it is: {}", label, problems[i]);
    if (done[i].empty()) continue;
    changes.push_back({"textures", fmt::format("{} is {}", label, done[i])});
    if (limits.longest_side > 0 && uses.is_both_color_and_data(i)) {
      warn(warnings, "{} is used as both colour and data, and is scaled as colour", label);
    }
  }
}

}  // namespace ossa
