#include "ossa/body/morph/design_look.h"

#include <map>

#include "ossa/body/morph/store.h"
#include "ossa/media/codec.h"

namespace ossa::morphing {
namespace {

/// Far enough for the fingers of a kept hand to find the design's.
constexpr float reach_m = 0.15f;

std::vector<std::shared_ptr<const MipLevels>> decode_images(const Scene& scene,
                                                            Warnings& warnings) {
  std::vector<std::shared_ptr<const MipLevels>> images(scene.images.size());
  const auto decode = [&](const TextureUse& use, PixelUse as) {
    const ImageIndex i = use.texture == none ? none : scene.textures[use.texture].image;
    // The reader has already named an image that is missing.
    if (i == none || images[i] || scene.images[i].bytes.empty()) return;
    const Image& image = scene.images[i];
    try {
      images[i] = std::make_shared<const MipLevels>(
          make_mip_levels(decode_image({image.bytes.data(), image.bytes.size()}), as));
    } catch (const Error& error) {
      warn(warnings, "image {} \"{}\" is not baked: {}", i, image.name, error.what());
    }
  };
  for (const Material& material : scene.materials) {
    decode(material.base_color_map, PixelUse::color);
    decode(material.metallic_roughness_map, PixelUse::data);
    decode(material.normal_map, PixelUse::normals);
  }
  return images;
}

/// The numbers that an image holds, from a sample that took them for sRGB.
Vec3 stored_values(Vec4 sample) {
  const Pixel pixel = to_srgb(sample);
  return Vec3(pixel[0], pixel[1], pixel[2]) / 255.0f;
}

}  // namespace

Vec2 mapped_uv(const TextureUse& use, Vec2 uv) {
  const float cosine = std::cos(use.rotation_rad);
  const float sine = std::sin(use.rotation_rad);
  return use.offset + glm::mat2(cosine, -sine, sine, cosine) * (use.scale * uv);
}

Mat3 tangent_frame(const std::array<Vec3, 3>& corners, const std::array<Vec2, 3>& uvs,
                   Vec3 normal) {
  const Vec2 a = uvs[1] - uvs[0];
  const Vec2 b = uvs[2] - uvs[0];
  const float sign = a.x * b.y < a.y * b.x ? -1 : 1;
  const Vec3 along_u = sign * (b.y * (corners[1] - corners[0]) - a.y * (corners[2] - corners[0]));
  const Vec3 along_v = sign * (a.x * (corners[2] - corners[0]) - b.x * (corners[1] - corners[0]));
  const Vec3 right = unit(reject(along_u, normal), any_perpendicular(normal));
  const Vec3 up = cross(normal, right);
  return {right, dot(up, along_v) > 0 ? -up : up, normal};
}

DesignLook::DesignLook(const Design& design, const OuterSkin& skin, Warnings& warnings)
    : design_(design),
      skin_(skin),
      to_world_(mesh_to_world(design.scene, design.world)),
      images_(decode_images(design.scene, warnings)) {
  std::map<Triangle, Face> by_corners;
  std::size_t first = 0;
  for (const Node& node : design.scene.nodes) {
    if (node.mesh == none) continue;
    for (const Surface& surface : design.scene.meshes[node.mesh].surfaces) {
      const auto welded = [&](VertexIndex v) { return design.mesh.welded[first + v]; };
      for (const auto [a, b, c] : triangulate(surface)) {
        by_corners[{welded(a), welded(b), welded(c)}] = {&surface, {a, b, c}, first};
      }
      first += surface.positions.size();
    }
  }
  for (const auto [a, b, c] : skin.triangles) {
    const auto found = by_corners.find({a, b, c});
    Face& face =
        faces_.emplace_back(found != by_corners.end() ? found->second : by_corners.at({a, c, b}));
    if (found == by_corners.end()) std::swap(face.corners[1], face.corners[2]);
  }
}

std::optional<SkinLook> DesignLook::near(Vec3 point, Vec3 normal, float area_m2) const {
  const auto found = skin_.facing(point, normal, reach_m);
  if (!found) return std::nullopt;
  const auto& [surface, t, first_point] = faces_[found->triangle];
  const Triangle& welded = skin_.triangles[found->triangle];
  SkinLook look{.normal = skin_.normal_at(*found)};
  if (!surface->normals.empty()) {
    const Mat3 to_stage = Mat3(design_.to_stage) * to_world_[first_point + t[0]];
    const Vec3 own = unit(to_stage * interpolate(surface->normals, t, found->weights), look.normal);
    look.normal = dot(own, look.normal) < 0 ? -own : own;
  }
  if (!surface->colors.empty())
    look.color = interpolate(surface->colors.front(), t, found->weights);
  if (surface->material == none) return look;

  std::array<Vec2, 3> uvs;
  const auto sample = [&](const TextureUse& use) -> std::optional<Vec4> {
    if (use.texture == none || use.uv_set >= std::ssize(surface->uvs)) return std::nullopt;
    const Texture& texture = design_.scene.textures[use.texture];
    if (texture.image == none || !images_[texture.image]) return std::nullopt;
    for (int i = 0; i < 3; ++i) uvs[i] = mapped_uv(use, surface->uvs[use.uv_set][t[i]]);
    const float density = std::abs(determinant(glm::mat2(uvs[1] - uvs[0], uvs[2] - uvs[0]))) /
                          length(area_normal(skin_.positions, welded));
    return sample_texture({images_[texture.image], texture.wrap_u, texture.wrap_v, texture.nearest},
                          interpolate(uvs, {0, 1, 2}, found->weights), density * area_m2);
  };
  const Material& material = design_.scene.materials[surface->material];
  look.color *= material.base_color * sample(material.base_color_map).value_or(Vec4(1));
  const Vec3 finish = stored_values(sample(material.metallic_roughness_map).value_or(Vec4(1)));
  look.roughness = material.roughness * finish.g;
  look.metallic = material.metallic * finish.b;
  if (const std::optional<Vec4> bump = sample(material.normal_map)) {
    const Vec3 tilt = (2.0f * stored_values(*bump) - 1.0f) *
                      Vec3(material.normal_scale, material.normal_scale, 1);
    const std::array corners{skin_.positions[welded[0]], skin_.positions[welded[1]],
                             skin_.positions[welded[2]]};
    look.normal = unit(tangent_frame(corners, uvs, look.normal) * tilt, look.normal);
  }
  return look;
}

}  // namespace ossa::morphing
