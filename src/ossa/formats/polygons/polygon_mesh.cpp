#include "ossa/formats/polygons/polygon_mesh.h"

#include <cstring>
#include <map>
#include <numeric>
#include <tuple>

namespace ossa {
namespace {

/// Orders floats by their bytes, which stays a valid order even with NaNs among them.
template <class T>
int compare_bytes(const T& a, const T& b) {
  return std::memcmp(reinterpret_cast<const char*>(&a), reinterpret_cast<const char*>(&b),
                     sizeof(T));
}

int compare_corners(const PolygonMesh& mesh, std::uint32_t a, std::uint32_t b) {
  if (mesh.corners[a] != mesh.corners[b]) return mesh.corners[a] < mesh.corners[b] ? -1 : 1;
  int order = mesh.normals.empty() ? 0 : compare_bytes(mesh.normals[a], mesh.normals[b]);
  for (const auto& set : mesh.uvs) order = order != 0 ? order : compare_bytes(set[a], set[b]);
  for (const auto& set : mesh.colors) order = order != 0 ? order : compare_bytes(set[a], set[b]);
  return order;
}

template <class Values>
auto gather(const Values& values, std::span<const std::uint32_t> indices) {
  std::vector<typename Values::value_type> picked;
  picked.reserve(indices.size());
  for (const std::uint32_t index : indices) picked.push_back(values[index]);
  return picked;
}

struct Faces {
  std::vector<std::uint32_t> sizes;
  std::vector<std::uint32_t> corners;  ///< Positions in the mesh's corners.
};

Surface make_surface(const PolygonMesh& mesh, MaterialIndex material, const Faces& faces) {
  std::vector<std::uint32_t> order(faces.corners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return compare_corners(mesh, faces.corners[a], faces.corners[b]) < 0;
  });
  std::vector<std::uint32_t> distinct;
  std::vector<VertexIndex> corners(order.size());
  for (const std::uint32_t slot : order) {
    const std::uint32_t corner = faces.corners[slot];
    if (distinct.empty() || compare_corners(mesh, distinct.back(), corner) != 0) {
      distinct.push_back(corner);
    }
    corners[slot] = distinct.size() - 1;
  }

  Surface surface{.corners = std::move(corners), .material = material};
  if (faces.corners.size() != 3 * faces.sizes.size()) surface.face_sizes = faces.sizes;
  surface.source_vertices = gather(mesh.corners, distinct);
  surface.positions = gather(mesh.points, surface.source_vertices.span());
  if (!mesh.normals.empty()) surface.normals = gather(mesh.normals, distinct);
  for (const auto& set : mesh.uvs) surface.uvs.emplace_back(gather(set, distinct));
  for (const auto& set : mesh.colors) surface.colors.emplace_back(gather(set, distinct));
  return surface;
}

}  // namespace

std::vector<Surface> split_into_surfaces(const PolygonMesh& mesh) {
  std::map<MaterialIndex, Faces> by_material;
  std::uint32_t corner = 0;
  for (std::size_t f = 0; f < mesh.face_sizes.size(); ++f) {
    Faces& faces = by_material[mesh.face_materials[f]];
    faces.sizes.push_back(mesh.face_sizes[f]);
    for (std::uint32_t k = 0; k < mesh.face_sizes[f]; ++k) faces.corners.push_back(corner++);
  }
  std::vector<Surface> surfaces;
  surfaces.reserve(by_material.size());
  for (const auto& [material, faces] : by_material) {
    surfaces.push_back(make_surface(mesh, material, faces));
  }
  return surfaces;
}

std::vector<Vec3> smooth_normals(const PolygonMesh& mesh, std::span<const int> face_groups) {
  std::map<std::pair<std::uint32_t, int>, Vec3> sums;
  std::vector<const Vec3*> shared(mesh.corners.size());
  std::vector<Vec3> normals;
  for (std::size_t f = 0; f < mesh.face_sizes.size(); ++f) {
    const auto face = std::span(mesh.corners).subspan(normals.size(), mesh.face_sizes[f]);
    const Vec3 origin = mesh.points[face[0]];
    Vec3 area(0);
    for (std::size_t k = 2; k < face.size(); ++k) {
      area += cross(mesh.points[face[k - 1]] - origin, mesh.points[face[k]] - origin);
    }
    for (const std::uint32_t point : face) {
      if (face_groups[f] != 0) shared[normals.size()] = &(sums[{point, face_groups[f]}] += area);
      normals.push_back(area);
    }
  }
  for (std::size_t c = 0; c < normals.size(); ++c) {
    normals[c] = unit(shared[c] != nullptr ? *shared[c] : normals[c], axis_y);
  }
  return normals;
}

SharedPoints shared_points(std::span<const Surface> surfaces) {
  using Vertex = SharedPoints::Vertex;
  SharedPoints points;
  std::vector<Vertex> vertices;
  for (std::uint32_t s = 0; s < surfaces.size(); ++s) {
    points.point_of.emplace_back(surfaces[s].positions.size());
    for (VertexIndex v = 0; v < surfaces[s].positions.size(); ++v) vertices.push_back({s, v});
  }
  const auto key = [&](Vertex it) {
    const Surface& surface = surfaces[it.surface];
    const Vec3 p = surface.positions[it.vertex];
    const bool plain = surface.colors.empty() || surface.colors[0].empty();
    const Vec4 c = plain ? Vec4(1) : surface.colors[0][it.vertex];
    const bool numbered = !surface.source_vertices.empty();
    return std::tuple(numbered ? 0 : it.surface + 1,
                      numbered ? surface.source_vertices[it.vertex] : it.vertex,
                      std::array{p.x, p.y, p.z, c.r, c.g, c.b, c.a});
  };
  std::ranges::stable_sort(vertices, {}, key);
  for (const Vertex it : vertices) {
    if (points.first_copy.empty() || key(points.first_copy.back()) != key(it)) {
      points.first_copy.push_back(it);
    }
    points.point_of[it.surface][it.vertex] = points.first_copy.size() - 1;
  }
  return points;
}

std::vector<std::uint32_t> face_sizes_of(const Surface& surface) {
  if (!surface.face_sizes.empty()) return surface.face_sizes.copy();
  const std::uint32_t size = surface.topology == Topology::polygons ? 3
                             : surface.topology == Topology::lines  ? 2
                                                                    : 1;
  std::vector<std::uint32_t> sizes(surface.corners.size() / size, size);
  return sizes;
}

void reverse_faces(Surface& surface) {
  std::vector<VertexIndex> corners = surface.corners.copy();
  auto face = corners.begin();
  for (const std::uint32_t size : face_sizes_of(surface)) {
    std::reverse(face, face + size);
    face += size;
  }
  surface.corners = std::move(corners);
}

}  // namespace ossa
