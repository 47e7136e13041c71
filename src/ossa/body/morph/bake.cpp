#include "ossa/body/morph/bake.h"

#include <map>

#include "ossa/base/parallel.h"
#include "ossa/geometry/topology.h"

namespace ossa::morphing {
namespace {

/// Islands may share their borders, but more than this is a mirrored or stacked layout.
constexpr float most_overlap = 0.1f;

/// A triangle of the base with its place in an image.
struct Patch {
  Triangle vertices;  ///< Welded.
  std::array<Vec2, 3> uvs;
};

/// The point of a patch that a pixel shows.
struct Texel {
  int patch = none;
  Vec3 weights{0};
};

/// By material. Those without any outer skin are left out.
std::map<MaterialIndex, std::vector<Patch>> find_patches(const Scene& scene,
                                                         const MorphBase& base) {
  std::map<MaterialIndex, std::vector<Patch>> patches;
  std::size_t first = 0;
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      const auto welded = std::span(base.mesh.welded).subspan(first, surface.positions.size());
      first += welded.size();
      const TextureUse use = surface.material == none
                                 ? TextureUse()
                                 : scene.materials[surface.material].base_color_map;
      const bool outer =
          std::ranges::any_of(welded, [&](VertexIndex v) { return base.moving.areas[v] > 0; });
      if (!outer || use.uv_set >= std::ssize(surface.uvs)) continue;
      const auto uv = [&](VertexIndex v) { return mapped_uv(use, surface.uvs[use.uv_set][v]); };
      for (const auto [a, b, c] : triangulate(surface)) {
        patches[surface.material].push_back(
            {{welded[a], welded[b], welded[c]}, {uv(a), uv(b), uv(c)}});
      }
    }
  }
  return patches;
}

/// Returns the share of the covered pixels that are covered more than once.
float rasterise(std::span<const Patch> patches, int size, std::vector<Texel>& texels) {
  float covered = 0;
  float again = 0;
  for (int p = 0; p < std::ssize(patches); ++p) {
    const auto& uvs = patches[p].uvs;
    const Vec2 tile = floor((uvs[0] + uvs[1] + uvs[2]) / 3.0f);
    const auto pixel = [&](int i) { return (uvs[i] - tile) * static_cast<float>(size) - 0.5f; };
    const glm::mat2 to_weights = inverse(glm::mat2(pixel(1) - pixel(0), pixel(2) - pixel(0)));
    if (!std::isfinite(determinant(to_weights))) continue;
    const glm::ivec2 low(clamp(ceil(min(min(pixel(0), pixel(1)), pixel(2))), 0.0f, size - 1.0f));
    const glm::ivec2 high(clamp(max(max(pixel(0), pixel(1)), pixel(2)), 0.0f, size - 1.0f));
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const Vec2 w = to_weights * (Vec2(x, y) - pixel(0));
        if (std::min({w.x, w.y, 1 - w.x - w.y}) < -1e-4f) continue;
        Texel& texel = texels[y * size + x];
        (texel.patch == none ? covered : again) += 1;
        texel = {p, Vec3(1 - w.x - w.y, w)};
      }
    }
  }
  // An island may be too thin to hold the middle of any pixel.
  for (int p = 0; p < std::ssize(patches); ++p) {
    const Vec2 centre = fract(interpolate(patches[p].uvs, {0, 1, 2}, Vec3(1 / 3.0f)));
    const glm::ivec2 at = clamp(glm::ivec2(centre * static_cast<float>(size)), 0, size - 1);
    Texel& texel = texels[at.y * size + at.x];
    if (texel.patch == none) texel = {p, Vec3(1 / 3.0f)};
  }
  return again / std::max(covered, 1.0f);
}

Pixel to_bytes(Vec3 values) {
  const glm::ivec3 bytes(round(255.0f * clamp(values, 0.0f, 1.0f)));
  return {std::uint8_t(bytes.x), std::uint8_t(bytes.y), std::uint8_t(bytes.z), 255};
}

/// Spreads the painted pixels, which are the opaque ones, over the rest, ring by ring.
void pad(BakedSkin& skin) {
  const int size = skin.normal.size.width;
  const auto is_painted = [&](int i) { return skin.normal.pixels[i][3] != 0; };
  std::vector<int> queue;
  for (int i = 0; i < size * size; ++i) {
    if (is_painted(i)) queue.push_back(i);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int from = queue[next];
    for (const auto [dx, dy] : {std::array{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      const int x = from % size + dx;
      const int y = from / size + dy;
      if (x < 0 || y < 0 || x == size || y == size || is_painted(y * size + x)) continue;
      for (Bitmap* image : {&skin.base_color, &skin.normal, &skin.metallic_roughness}) {
        image->at(x, y) = image->pixels[from];
      }
      queue.push_back(y * size + x);
    }
  }
}

/// The base as it lies on the design.
struct Canvas {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<float> relief;  ///< How much of the design's normals each vertex takes.
};

void paint(const Canvas& canvas, const Patch& patch, Vec3 weights, const DesignLook& look,
           BakedSkin& skin, std::size_t pixel) {
  const Triangle& t = patch.vertices;
  const Vec3 normal = unit(interpolate(canvas.normals, t, weights), axis_z);
  const auto& uvs = patch.uvs;
  const float area = length(area_normal(canvas.positions, t)) / skin.normal.size.area() /
                     std::abs(determinant(glm::mat2(uvs[1] - uvs[0], uvs[2] - uvs[0])));
  const auto found = look.near(interpolate(canvas.positions, t, weights), normal, area);
  if (!found) return;
  const Mat3 frame = tangent_frame(
      {canvas.positions[t[0]], canvas.positions[t[1]], canvas.positions[t[2]]}, uvs, normal);
  const Vec3 tilt = mix(axis_z, found->normal * frame, interpolate(canvas.relief, t, weights));
  skin.base_color.pixels[pixel] = to_srgb(Vec4(Vec3(found->color), 1));
  skin.normal.pixels[pixel] = to_bytes(unit(tilt, axis_z) / 2.0f + 0.5f);
  skin.metallic_roughness.pixels[pixel] = to_bytes({1, found->roughness, found->metallic});
}

}  // namespace

std::vector<BakedSkin> bake_skin(const Scene& scene, const MorphBase& base, const FittedShape& fit,
                                 const DesignLook& look, int size, Warnings& warnings) {
  Canvas canvas{posed_skin(base, fit.skin, fit.pivots, fit.pose)};
  canvas.normals = vertex_normals(canvas.positions, base.mesh.triangles);
  for (std::size_t v = 0; v < base.kept.size(); ++v) {
    canvas.relief.push_back(base.moving.areas[v] == 0 ? 0 : fit.exact ? 1 : 1 - base.kept[v]);
  }
  std::vector<BakedSkin> skins;
  for (const auto& entry : find_patches(scene, base)) {
    const std::vector<Patch>& patches = entry.second;
    const Bitmap blank({size, size});
    std::vector<Texel> texels(blank.pixels.size());
    if (const float overlap = rasterise(patches, size, texels); overlap > most_overlap) {
      warn(warnings, "the base's UVs overlap in material {}, so parts share their baked skin",
           entry.first);
    }
    BakedSkin skin{entry.first, blank, blank, blank};
    parallel_blocks(texels.size(), 4096, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if (texels[i].patch == none) continue;
        paint(canvas, patches[texels[i].patch], texels[i].weights, look, skin, i);
      }
    });
    pad(skin);
    if (is_opaque(skin.normal)) skins.push_back(std::move(skin));
  }
  if (skins.empty()) fail("the base has no UVs to bake onto; unwrap it, or leave out --bake-skin");
  return skins;
}

}  // namespace ossa::morphing
