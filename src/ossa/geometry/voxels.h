#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ossa/model/mesh.h"

namespace ossa {

using GridCell = glm::ivec3;
/// A position in VoxelSolid::cells, or `none`. Fields over a solid are lists in that order.
using VoxelIndex = int;

/// Cubic cells along the coordinate axes.
struct VoxelGrid {
  Vec3 origin{0};  ///< The lowest corner of the first cell.
  float cell_size = 1;
  GridCell size{0};

  std::size_t cell_count() const { return std::size_t(size.x) * size.y * size.z; }
  bool contains(GridCell c) const { return all(lessThan(glm::uvec3(c), glm::uvec3(size))); }
  /// Its place in a list of all cells, in which X runs fastest. Also right for a step.
  int offset(GridCell c) const { return c.x + size.x * (c.y + size.y * c.z); }
  Vec3 centre(GridCell c) const { return origin + (Vec3(c) + 0.5f) * cell_size; }
  GridCell cell_at(Vec3 p) const { return {floor(clamp((p - origin) / cell_size, -1e6f, 1e6f))}; }
};

/// The steps to the 26 cells round a cell. The first 6 cross a face.
inline constexpr std::array<GridCell, 26> cell_steps = [] {
  std::array<GridCell, 26> steps{};
  int count = 0;
  for (int axes = 1; axes <= 3; ++axes) {
    for (int i = 0; i < 27; ++i) {
      const GridCell step(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
      if (step.x * step.x + step.y * step.y + step.z * step.z == axes) steps[count++] = step;
    }
  }
  return steps;
}();
inline constexpr auto face_steps = std::span(cell_steps).first<6>();

/// The cells that a mesh fills. The grid's outermost cells are always empty.
struct VoxelSolid {
  VoxelGrid grid;
  std::vector<GridCell> cells;           ///< The filled ones, in the order of their offsets.
  std::vector<std::uint8_t> on_surface;  ///< For each, whether a triangle passes through it.
  std::vector<VoxelIndex> voxels;        ///< For every cell of the grid, by offset.

  VoxelIndex count() const { return std::ssize(cells); }
  Vec3 centre(VoxelIndex voxel) const { return grid.centre(cells[voxel]); }
  VoxelIndex at(GridCell c) const { return grid.contains(c) ? voxels[grid.offset(c)] : none; }
  VoxelIndex at(Vec3 point) const { return at(grid.cell_at(point)); }
  /// `step` is one of `cell_steps`.
  VoxelIndex beside(VoxelIndex voxel, GridCell step) const {
    return voxels[grid.offset(cells[voxel] + step)];
  }
};

struct VoxelOptions {
  int resolution = 128;  ///< Cells along the longest side of the box; at most 512.
  /// The part of space to fill, such as a hand's; empty for all of the mesh. The solid is cut off
  /// flat at its sides.
  Bounds box;
};

/// Fills any triangles: overlapping shells, inner surfaces, holes and winding make no difference,
/// and an open sheet becomes a thin plate. Every cell that a triangle touches is filled, so the
/// solid is about half a cell too fat, and a gap narrower than two cells may close. A hollow that
/// hardly sees the outside, such as a mouth or the top of a skirt, is filled too.
///
/// The grid is centred on the box, so a mirrored or quarter-turned mesh gives the same solid.
VoxelSolid voxelise(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                    const VoxelOptions& options = {});

/// The voxel whose centre is nearest to `point`, or `none` if there is none that close.
VoxelIndex nearest_voxel(const VoxelSolid& solid, Vec3 point, float within = infinity);

/// How much of a straight line runs through empty cells, in the mesh's units.
float length_outside(const VoxelSolid& solid, Vec3 from, Vec3 to);

/// For each voxel, the distance from its centre to the outside in the mesh's units, right to about
/// half a cell and always above zero. Inner surfaces do not count.
std::vector<float> voxel_depths(const VoxelSolid& solid);

struct VoxelPathOptions {
  /// For each voxel, what a unit of length costs there; empty for 1. Infinity is a wall, and a cost
  /// that falls with depth keeps paths in the middle of limbs.
  std::span<const float> costs;
  float limit = infinity;  ///< Voxels further than this are left unreached.
};

/// The shortest way through the solid to each voxel from the nearest source.
struct VoxelPaths {
  std::vector<float> distances;      ///< Infinite where there is no way.
  std::vector<VoxelIndex> previous;  ///< One step towards the source; `none` there.
};

/// Steps are `cell_steps`, which makes an oblique way up to 13% too long. Sources that are `none`
/// are skipped.
VoxelPaths voxel_paths(const VoxelSolid& solid, std::span<const VoxelIndex> sources,
                       const VoxelPathOptions& options = {});

}  // namespace ossa
