#pragma once

#include "ossa/geometry/voxels.h"
#include "ossa/rig/fit/soup.h"

namespace ossa::fitting {

/// A solid in one piece, with how deep each voxel lies.
struct Volume {
  VoxelSolid solid;
  std::vector<float> depths;

  float cell() const { return solid.grid.cell_size; }
  bool contains(Vec3 p) const { return solid.at(p) != none; }
  /// Zero outside.
  float depth(GridCell c) const { return solid.at(c) == none ? 0 : depths[solid.at(c)]; }
  float depth(Vec3 p) const { return depth(solid.grid.cell_at(p)); }
  /// The greatest in the cells round a point: a limb's radius, on its axis.
  float radius(Vec3 p) const;
  /// Whether the point is inside or within a cell of it.
  bool touches(Vec3 p) const { return radius(p) > 0; }
  /// How far a ray from `p` runs through cells deeper than `least_depth`.
  float run(Vec3 p, Vec3 direction, float least_depth = 0) const;
  /// The share of the cube on its longest side that it fills.
  float fullness() const;
};

/// With about `voxels` voxels, given its `fullness`. Parts that float, as cartoon hands do, are
/// tied on by threads.
Volume fill_volume(const Soup& soup, float fullness, int voxels);

/// The volume after quarter turns, then a scale and a shift.
Volume moved(const Volume& volume, const Mat3& quarter_turns, float scale, Vec3 shift);

/// The voxels of each connected piece, largest first.
std::vector<std::vector<VoxelIndex>> find_islands(const VoxelSolid& solid);

/// About the nearest pair of points of two sets of voxels.
std::pair<Vec3, Vec3> nearest_pair(const VoxelSolid& solid, std::span<const VoxelIndex> a,
                                   std::span<const VoxelIndex> b);

}  // namespace ossa::fitting
