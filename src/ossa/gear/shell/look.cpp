#include "ossa/gear/shell/look.h"

#include "ossa/gear/garment/made_on.h"
#include "ossa/media/codec.h"

namespace ossa {
namespace {

constexpr float most_bulk_m = 0.08f;

TextureUse add_texture(Scene& scene, std::string name, const Bitmap& bitmap) {
  const std::string png = encode_image(bitmap, ImageFormat::png);
  scene.textures.push_back({.image = static_cast<ImageIndex>(scene.images.size())});
  scene.images.push_back({std::move(name), "image/png", std::vector(png.begin(), png.end())});
  return {static_cast<TextureIndex>(scene.textures.size() - 1)};
}

}  // namespace

ShellLook take_look(const Scene& scene, const Wearer& wearer, Scene dressed, int size,
                    Warnings& warnings) {
  const tailoring::FigurePair pair(scene, wearer, std::move(dressed), warnings);
  const morphing::FittedShape fit =
      morphing::fit_design(pair.bare, pair.base, pair.design, pair.target, {});
  const std::vector<Vec3>& bare = pair.base.mesh.positions;
  const std::vector<Vec3> normals = vertex_normals(bare, pair.base.mesh.triangles);
  const float metres = wearer.height / pair.base.height();
  ShellLook look;
  for (const VertexIndex v : pair.in_base) {
    const float bulk = metres * dot(fit.skin[v] - bare[v], normals[v]);
    look.bulk.push_back(std::clamp(bulk, 0.0f, most_bulk_m * wearer.size()));
  }
  const morphing::DesignLook seen(pair.design, pair.target, warnings);
  for (const morphing::BakedSkin& skin :
       morphing::bake_skin(pair.bare, pair.base, fit, seen, size, warnings)) {
    look.in_place_of[skin.material] = std::ssize(look.baked.materials);
    look.baked.materials.push_back(
        {.name = "look",
         .base_color_map = add_texture(look.baked, "look_color", skin.base_color),
         .metallic_roughness_map =
             add_texture(look.baked, "look_roughness", skin.metallic_roughness),
         .normal_map = add_texture(look.baked, "look_normal", skin.normal),
         .double_sided = true});
  }
  return look;
}

}  // namespace ossa
