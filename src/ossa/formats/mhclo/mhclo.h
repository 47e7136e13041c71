#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "ossa/formats/format.h"

namespace ossa {

/// A vertex of MakeHuman clothes: a mix of three points of the base mesh, and an offset.
struct BoundVertex {
  std::array<std::uint32_t, 3> points{};
  Vec3 weights{1, 0, 0};
  Vec3 offset{0};
};

/// Offsets along one axis grow as the distance between two points of the base mesh does.
struct OffsetScale {
  std::array<std::uint32_t, 2> points{};
  float modelled = 1;  ///< That distance on the figure that the clothes were modelled on.
};

/// An .mhclo file, with the mesh and material that it names. Lengths are in decimetres.
struct BoundClothes {
  std::vector<BoundVertex> vertices;  ///< By the mesh's source vertex numbers.
  std::array<std::optional<OffsetScale>, 3> scales;
  Scene mesh;  ///< Its origin lists every file that was read.
};

/// Takes the OBJ of the file's own name where the one that it names is missing.
BoundClothes read_mhclo(const Path& path, const ReadOptions& options, Warnings& warnings);

/// Where each bound vertex lies on a base mesh, in metres. A base that lacks a point is an Error.
std::vector<Vec3> bound_points(const BoundClothes& clothes, std::span<const Vec3> base);
/// The mesh with its vertices there, and no normals.
Scene bound_mesh(const BoundClothes& clothes, std::span<const Vec3> base);

}  // namespace ossa
