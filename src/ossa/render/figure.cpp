#include "ossa/render/figure.h"

#include "ossa/render/heat.h"

namespace ossa {
namespace {

/// A hit, with what every look-up at it needs.
struct Spot {
  const FigurePart& part;
  Triangle corners;  ///< Counted within the part.
  Vec2 weights;
  Vec3 face;        ///< The normal, as long as twice the triangle's area.
  float footprint;  ///< The ray's cross-section, as a share of the length of `face`.

  template <class T>
  T blend(const T* values) const {
    const T first = values[corners[0]];
    return first + weights.x * (values[corners[1]] - first) +
           weights.y * (values[corners[2]] - first);
  }
};

Spot spot_of(const Figure& figure, const RayHit& hit, float width) {
  const FigurePart& part = part_of(figure, hit);
  const auto [a, b, c] = figure.triangles[hit.triangle];
  const Vec3 face =
      cross(figure.positions[b] - figure.positions[a], figure.positions[c] - figure.positions[a]);
  const VertexIndex first = part.first_vertex;
  return {part, {a - first, b - first, c - first}, hit.weights, face, square(width) / length(face)};
}

Vec4 texture_at(const Spot& spot, const PaintedMap& painted) {
  if (painted.uvs.empty()) return Vec4(1);
  const Vec2 ab = painted.uvs[spot.corners[1]] - painted.uvs[spot.corners[0]];
  const Vec2 ac = painted.uvs[spot.corners[2]] - painted.uvs[spot.corners[0]];
  const float uv_area = std::abs(ab.x * ac.y - ab.y * ac.x) * spot.footprint;
  return sample_texture(painted.map, spot.blend(painted.uvs.data()), uv_area);
}

Vec4 color_at(const Spot& spot) {
  const Material& material = spot.part.material;
  Vec4 color = material.base_color * texture_at(spot, spot.part.base_color);
  if (!spot.part.colors.empty()) color *= spot.blend(spot.part.colors.data());
  if (material.alpha_mode == AlphaMode::opaque) color.a = 1;
  if (material.alpha_mode == AlphaMode::mask) color.a = color.a >= material.alpha_cutoff ? 1 : 0;
  return clamp(color, 0.0f, 1.0f);
}

/// `smooth` as the part's normal map bends it. The map's axes are those of the triangle's own UVs.
Vec3 bent_normal(const Figure& figure, const Spot& spot, Vec3 smooth, bool front) {
  const PaintedMap& painted = spot.part.normal;
  if (painted.uvs.empty()) return smooth;
  const Vec3* points = &figure.positions[spot.part.first_vertex];
  const auto [a, b, c] = spot.corners;
  const Vec3 to_b = reject(points[b] - points[a], smooth),
             to_c = reject(points[c] - points[a], smooth);
  const Vec2 ab = painted.uvs[b] - painted.uvs[a], ac = painted.uvs[c] - painted.uvs[a];
  const float side = (ab.x * ac.y > ab.y * ac.x) == front ? 1 : -1;
  const Vec3 right = side * unit(to_b * ac.y - to_c * ab.y);
  const Vec3 up = side * unit(to_b * ac.x - to_c * ab.x);  // V runs down the image.
  const Vec3 bend = 2.0f * Vec3(texture_at(spot, painted)) - 1.0f;
  const float strength = spot.part.material.normal_scale;
  return unit(strength * (bend.x * right + bend.y * up) + bend.z * smooth, smooth);
}

}  // namespace

Material matt_material(Vec3 color) {
  return {.base_color = {color, 1}, .metallic = 0, .roughness = 0.6f, .double_sided = true};
}

const FigurePart& part_of(const Figure& figure, const RayHit& hit) {
  return *(std::ranges::upper_bound(figure.parts, hit.triangle, {}, &FigurePart::first_triangle) -
           1);
}

SurfacePoint surface_at(const Figure& figure, const Ray& ray, const RayHit& hit, float width) {
  const Spot spot = spot_of(figure, hit, width);
  const Material& material = spot.part.material;
  const Vec3 face = unit(hit.front ? spot.face : -spot.face, -ray.direction);
  Vec3 smooth = unit(spot.blend(&figure.normals[spot.part.first_vertex]), face);
  if (dot(smooth, face) < 0) smooth = -smooth;
  Vec4 color = color_at(spot);
  if (!figure.heat.empty()) {
    color = {heat_color(spot.blend(&figure.heat[spot.part.first_vertex])), color.a};
  }
  return {.position = ray.at(hit.t),
          .normal = bent_normal(figure, spot, smooth, hit.front),
          .smooth_normal = smooth,
          .face_normal = face,
          .color = color,
          .emissive = material.emissive * Vec3(texture_at(spot, spot.part.emissive)),
          .material = &material};
}

float coverage_at(const Figure& figure, const RayHit& hit, float width) {
  if (part_of(figure, hit).material.alpha_mode == AlphaMode::opaque) return 1;
  return color_at(spot_of(figure, hit, width)).a;
}

}  // namespace ossa
