#include "ossa/body/morph/skin_template.h"

#include "ossa/base/unique_names.h"
#include "ossa/media/codec.h"

namespace ossa::morphing {
namespace {

Image png_image(std::string name, const Bitmap& bitmap) {
  const std::string bytes = encode_image(bitmap, ImageFormat::png);
  return {std::move(name), std::string(mime_type_of(ImageFormat::png)),
          std::vector<char>(bytes.begin(), bytes.end())};
}

/// Gives a slot a copy of its image in which every pixel has been through `change`.
void repaint(Scene& scene, TextureUse& use, const std::function<Pixel(Pixel)>& change) {
  Texture texture = scene.textures[use.texture];
  if (texture.image == none || scene.images[texture.image].bytes.empty()) return;
  const Image image = scene.images[texture.image];
  Bitmap bitmap = decode_image({image.bytes.data(), image.bytes.size()});
  std::ranges::transform(bitmap.pixels, bitmap.pixels.begin(), change);
  texture.image = std::ssize(scene.images);
  scene.images.push_back(png_image(image.name + "_tinted", bitmap));
  use.texture = std::ssize(scene.textures);
  scene.textures.push_back(std::move(texture));
}

void fold_factors(Scene& scene, Material& material) {
  const Vec4 tint(Vec3(material.base_color), 1);
  if (material.base_color_map.texture != none && tint != Vec4(1)) {
    repaint(scene, material.base_color_map,
            [&](Pixel it) { return to_srgb(tint * to_linear(it)); });
    material.base_color = Vec4(Vec3(1), material.base_color.a);
  }
  if (material.metallic_roughness_map.texture != none && material.roughness != 1) {
    repaint(scene, material.metallic_roughness_map, [&](Pixel it) {
      it[1] = std::lround(it[1] * material.roughness);
      return it;
    });
    material.roughness = 1;
  }
}

/// Templates know a material by its name, so it must exist and have one of its own.
Material& named_material(Scene& scene, MaterialIndex index) {
  if (index == none) {
    index = std::ssize(scene.materials);
    scene.materials.push_back({.metallic = 0});
    for (Mesh& mesh : scene.meshes) {
      for (Surface& surface : mesh.surfaces) {
        if (surface.material == none && !surface.uvs.empty()) surface.material = index;
      }
    }
  }
  UniqueNames names;
  Material& material = scene.materials[index];
  for (const Material& other : scene.materials) {
    if (&other != &material) names.claim(other.name);
  }
  material.name = names.claim(material.name.empty() ? "skin" : material.name);
  return material;
}

/// The image of an earlier bake that a new one may overwrite, or else a new one.
ImageIndex image_slot(Scene& scene, const std::string& name) {
  const auto old = std::ranges::find(scene.images, name, &Image::name);
  const ImageIndex index = old - scene.images.begin();
  const bool shown = std::ranges::count(scene.textures, index, &Texture::image) > 0;
  if (old != scene.images.end() && !shown) return index;
  scene.images.emplace_back();
  return std::ssize(scene.images) - 1;
}

}  // namespace

void store_skin_template(Scene& scene, const std::string& name, std::span<const BakedSkin> skins) {
  BodyTemplate made{name, {{name, 1}}};
  for (const BakedSkin& skin : skins) {
    Material& material = named_material(scene, skin.material);
    fold_factors(scene, material);
    const auto add = [&](const std::string& slot, const Bitmap& bitmap) {
      const std::string image_name = fmt::format("{}_{}_{}", name, material.name, slot);
      const ImageIndex image = image_slot(scene, image_name);
      scene.images[image] = png_image(image_name, bitmap);
      made.textures.push_back({material.name, slot, image});
    };
    add("base_color", skin.base_color);
    add("normal", skin.normal);
    add("metallic_roughness", skin.metallic_roughness);
  }
  const auto old = std::ranges::find(scene.templates, name, &BodyTemplate::name);
  (old == scene.templates.end() ? scene.templates.emplace_back() : *old) = std::move(made);
}

}  // namespace ossa::morphing
