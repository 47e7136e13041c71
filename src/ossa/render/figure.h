#pragma once

#include <vector>

#include "ossa/geometry/rays.h"
#include "ossa/render/texture.h"

namespace ossa {

/// A texture laid over the vertices of one part.
struct PaintedMap {
  TextureMap map;
  Shared<Vec2> uvs;  ///< Already transformed; empty for no texture.
};

/// A run of a figure's triangles and vertices that share one look. Colours are linear.
struct FigurePart {
  std::uint32_t first_triangle = 0;
  VertexIndex first_vertex = 0;
  Material material;    ///< Its factors and modes; its textures are the maps below.
  Shared<Vec4> colors;  ///< One a vertex of the part, or empty.
  PaintedMap base_color;
  PaintedMap emissive;
  PaintedMap normal;
};

/// Something to draw, as it stands at one moment, in the world.
struct Figure {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;  ///< Parallel to `positions`; zero where faces are flat.
  Shared<Triangle> triangles;
  Shared<FigurePart> parts;  ///< In the order of their triangles.
  std::vector<float> heat;   ///< Parallel to `positions`, for `heat_color`; or empty.
};

/// A plain, matt material that is seen from both sides.
Material matt_material(Vec3 color);

/// What a ray found on a figure.
struct SurfacePoint {
  Vec3 position;
  Vec3 normal;         ///< What the light sees: the smooth one, under any normal map.
  Vec3 smooth_normal;  ///< On the ray's side of the face.
  Vec3 face_normal;    ///< On the ray's side.
  Vec4 color;          ///< Alpha is the coverage that the material's mode gives.
  Vec3 emissive;
  const Material* material = nullptr;
};

const FigurePart& part_of(const Figure& figure, const RayHit& hit);

/// `width` is that of the ray where it hits, in metres, and chooses the textures' detail.
SurfacePoint surface_at(const Figure& figure, const Ray& ray, const RayHit& hit, float width);

/// From 0 where the surface is clear to 1 where it is solid.
float coverage_at(const Figure& figure, const RayHit& hit, float width);

}  // namespace ossa
