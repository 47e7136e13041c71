#pragma once

#include <span>
#include <vector>

#include <glm/gtc/color_space.hpp>

#include "ossa/model/mesh.h"

namespace ossa {

/// A mesh as modelling tools keep it: numbered points, with the other attributes on face corners.
struct PolygonMesh {
  Shared<Vec3> points;
  std::vector<std::uint32_t> face_sizes;      ///< Each at least 3.
  std::vector<MaterialIndex> face_materials;  ///< Parallel to `face_sizes`.
  std::vector<std::uint32_t> corners;         ///< Positions in `points`, face after face.
  // One value a corner; `normals` may be empty.
  std::vector<Vec3> normals;
  std::vector<std::vector<Vec2>> uvs;
  std::vector<std::vector<Vec4>> colors;
};

/// One surface a material, in which the corners of a point share a vertex where they agree.
/// Vertices are in the order of their points, whose numbers are kept as `source_vertices`.
std::vector<Surface> split_into_surfaces(const PolygonMesh& mesh);

/// A normal for each corner: the mean, by area, of the faces of one smoothing group around its
/// point. Faces of group 0 are flat.
std::vector<Vec3> smooth_normals(const PolygonMesh& mesh, std::span<const int> face_groups);

/// The points that some surfaces' vertices are copies of.
struct SharedPoints {
  struct Vertex {
    std::uint32_t surface = 0;
    VertexIndex vertex = 0;
  };
  std::vector<Vertex> first_copy;                    ///< Of each point.
  std::vector<std::vector<std::uint32_t>> point_of;  ///< By surface, then vertex.
};

/// Undoes `split_into_surfaces`: vertices with one source number, position and colour are one
/// point, and points are in the order of those numbers. Vertices without numbers stay apart.
SharedPoints shared_points(std::span<const Surface> surfaces);

/// The number of corners in each face, line or point of a surface.
std::vector<std::uint32_t> face_sizes_of(const Surface& surface);

/// Between Ossa's UVs and those of formats whose origin is the image's bottom left.
inline Vec2 flip_v(Vec2 uv) { return {uv.x, 1 - uv.y}; }

/// Vertex colours in mesh files are sRGB.
inline Vec3 srgb_to_linear(Vec3 color) { return convertSRGBToLinear(clamp(color, 0.0f, 1.0f)); }
inline Vec3 linear_to_srgb(Vec3 color) { return convertLinearToSRGB(color); }

/// Turns every face over, as a mirrored surface needs. Normals are left alone.
void reverse_faces(Surface& surface);

}  // namespace ossa
