#include "ossa/render/parts.h"

#include "ossa/base/parallel.h"
#include "ossa/media/codec.h"
#include "ossa/model/pose.h"

namespace ossa {
namespace {

constexpr Vec3 clay_color{0.66f, 0.43f, 0.30f};

using Images = std::vector<std::shared_ptr<const MipLevels>>;

ImageIndex image_of(const Scene& scene, const TextureUse& use) {
  return use.texture == none ? none : scene.textures[use.texture].image;
}

/// How each image will be read, if at all.
std::vector<std::optional<PixelUse>> image_uses(const Scene& scene, const PaintOptions& options) {
  std::vector<std::optional<PixelUse>> uses(scene.images.size());
  const auto note = [&](const TextureUse& use, PixelUse as) {
    const ImageIndex image = image_of(scene, use);
    if (image != none && uses[image] != PixelUse::cutout) uses[image] = as;
  };
  for (const Material& material : scene.materials) {
    if (material.alpha_mode != AlphaMode::opaque) note(material.base_color_map, PixelUse::cutout);
    if (options.clay) continue;
    if (options.normal_maps) note(material.normal_map, PixelUse::normals);
    note(material.base_color_map, PixelUse::color);
    note(material.emissive_map, PixelUse::color);
  }
  return uses;
}

MipLevels load_image(const Image& image, PixelUse use, const PaintOptions& options) {
  Bitmap bitmap = decode_image({image.bytes.data(), image.bytes.size()});
  const PixelSize size = fit_within(bitmap.size, options.max_texture);
  if (size != bitmap.size) bitmap = resize(bitmap, size, use);
  if (options.clay) {
    for (Pixel& pixel : bitmap.pixels) pixel = {255, 255, 255, pixel[3]};
  }
  return make_mip_levels(std::move(bitmap), use);
}

Images load_images(const Scene& scene, const PaintOptions& options, Warnings& warnings) {
  const auto uses = image_uses(scene, options);
  Images images(uses.size());
  std::vector<std::string> problems(uses.size());
  parallel_for(uses.size(), [&](std::size_t i) {
    // The reader has already named an image that is missing.
    if (!uses[i] || scene.images[i].bytes.empty()) return;
    try {
      images[i] = std::make_shared<const MipLevels>(load_image(scene.images[i], *uses[i], options));
    } catch (const Error& error) {
      problems[i] = error.what();
    }
  });
  for (std::size_t i = 0; i < problems.size(); ++i) {
    if (problems[i].empty()) continue;
    warn(warnings, "image {} \"{}\" is not drawn: {}", i, scene.images[i].name, problems[i]);
  }
  return images;
}

PaintedMap paint(const Scene& scene, const Images& images, const Surface& surface,
                 const TextureUse& use) {
  const ImageIndex image = image_of(scene, use);
  if (image == none || !images[image] || std::size_t(use.uv_set) >= surface.uvs.size()) return {};
  // Counter-clockwise in the image, whose V runs down.
  const float cosine = std::cos(use.rotation_rad);
  const float sine = std::sin(use.rotation_rad);
  const glm::mat2 turn(cosine, -sine, sine, cosine);
  std::vector<Vec2> uvs = surface.uvs[use.uv_set].copy();
  for (Vec2& uv : uvs) uv = use.offset + turn * (use.scale * uv);
  const Texture& texture = scene.textures[use.texture];
  return {{images[image], texture.wrap_u, texture.wrap_v, texture.nearest}, std::move(uvs)};
}

Material as_clay(const Material& material) {
  Material clay = matt_material(clay_color);
  clay.base_color.a = material.base_color.a;
  clay.base_color_map = material.base_color_map;
  clay.alpha_mode = material.alpha_mode;
  clay.alpha_cutoff = material.alpha_cutoff;
  clay.double_sided = material.double_sided;
  return clay;
}

FigurePart look_of(const Scene& scene, const Images& images, const Surface& surface,
                   const PaintOptions& options) {
  const bool clay = options.clay;
  FigurePart part;
  if (!clay && !surface.colors.empty()) part.colors = surface.colors.front();
  if (surface.material == none) {
    part.material = matt_material(part.colors.empty() ? clay_color : Vec3(1));
    return part;
  }
  const Material& material = scene.materials[surface.material];
  part.material = clay ? as_clay(material) : material;
  part.base_color = paint(scene, images, surface, part.material.base_color_map);
  part.emissive = paint(scene, images, surface, part.material.emissive_map);
  if (options.normal_maps) part.normal = paint(scene, images, surface, part.material.normal_map);
  part.normal.map.is_data = true;
  // Without the map that says where it glows, the whole part would.
  if (material.emissive_map.texture != none && part.emissive.uvs.empty()) {
    part.material.emissive = Vec3(0);
  }
  return part;
}

/// Whether the node shows its mesh in a mirror, which turns every face inside out.
bool is_mirrored(const Scene& scene, std::span<const Mat4> world, NodeIndex node) {
  const SkinIndex index = scene.nodes[node].skin;
  if (index == none || scene.skins[index].joints.empty()) return determinant(world[node]) < 0;
  const Skin& skin = scene.skins[index];
  return determinant(world[skin.joints.front()] * skin.inverse_binds.front()) < 0;
}

}  // namespace

Figure unposed_figure(const Scene& scene, const Skinner& skinner, const PaintOptions& options,
                      Warnings& warnings) {
  const Images images = load_images(scene, options, warnings);
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  std::vector<Triangle> triangles;
  std::vector<FigurePart> parts;
  int faceless = 0;
  for (const SkinnedSurface& shown : skinner.surfaces()) {
    const Surface& surface = scene.meshes[scene.nodes[shown.node].mesh].surfaces[shown.surface];
    faceless += surface.topology != Topology::polygons;
    FigurePart& part = parts.emplace_back(look_of(scene, images, surface, options));
    part.material.double_sided |= is_mirrored(scene, world, shown.node);
    part.first_triangle = triangles.size();
    const VertexIndex first = part.first_vertex = shown.first_vertex;
    for (const auto [a, b, c] : triangulate(surface)) {
      triangles.push_back({first + a, first + b, first + c});
    }
  }
  if (faceless > 0) warn(warnings, "{} surfaces of lines or points are not drawn", faceless);
  return {.triangles = std::move(triangles), .parts = std::move(parts)};
}

}  // namespace ossa
