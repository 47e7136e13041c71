#include <bit>
#include <queue>

#include "ossa/geometry/voxels.h"

namespace ossa {
namespace {

/// The surface lies this many cells short of the nearest empty centre, on average.
constexpr float surface_inset = 0.85f;

/// One pass of an exact Euclidean distance transform (Saito and Toriwaki 1994), over the runs of
/// voxels along an axis. Looking outward from each voxel stops as soon as the steps alone are
/// further than the best so far, which in a body is soon.
void lower_along(const VoxelSolid& solid, GridCell step, std::vector<int>& squared) {
  std::vector<VoxelIndex> run;
  std::vector<int> before;
  for (VoxelIndex start = 0; start < solid.count(); ++start) {
    if (solid.beside(start, -step) != none) continue;
    run.clear();
    before.assign(1, 0);
    for (VoxelIndex v = start; v != none; v = solid.beside(v, step)) {
      run.push_back(v);
      before.push_back(squared[v]);
    }
    before.push_back(0);
    for (int i = 1; i <= std::ssize(run); ++i) {
      int best = before[i];
      for (int k = 1; k * k < best; ++k) {
        best = std::min(best, k * k + std::min(before[i - k], before[i + k]));
      }
      squared[run[i - 1]] = best;
    }
  }
}

}  // namespace

VoxelIndex nearest_voxel(const VoxelSolid& solid, Vec3 point, float within) {
  if (const VoxelIndex here = solid.at(point); here != none) return here;
  VoxelIndex best = none;
  const auto consider = [&](VoxelIndex voxel) {
    const float away = voxel == none ? infinity : distance(solid.centre(voxel), point);
    if (away >= within) return;
    within = away;
    best = voxel;
  };
  const GridCell home = solid.grid.cell_at(point);
  for (const GridCell step : cell_steps) consider(solid.at(home + step));
  const float cells = std::ceil(within / solid.grid.cell_size);
  if (8 * cells * cells * cells > solid.count()) {
    for (VoxelIndex voxel = 0; voxel < solid.count(); ++voxel) consider(voxel);
    return best;
  }
  const int reach = cells;
  for (int z = -reach; z <= reach; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) consider(solid.at(home + GridCell(x, y, z)));
    }
  }
  return best;
}

float length_outside(const VoxelSolid& solid, Vec3 from, Vec3 to) {
  const float whole = distance(from, to);
  const int steps = std::min(1 + whole / solid.grid.cell_size, 4096.0f);
  int empty = 0;
  for (int i = 0; i < steps; ++i) empty += solid.at(mix(from, to, (i + 0.5f) / steps)) == none;
  return whole * empty / steps;
}

std::vector<float> voxel_depths(const VoxelSolid& solid) {
  std::vector<int> squared(solid.count(), 1 << 30);
  for (const GridCell step : {GridCell(1, 0, 0), GridCell(0, 1, 0), GridCell(0, 0, 1)}) {
    lower_along(solid, step, squared);
  }
  std::vector<float> depths(squared.size());
  std::ranges::transform(squared, depths.begin(), [&](float cells_squared) {
    return (std::sqrt(cells_squared) - surface_inset) * solid.grid.cell_size;
  });
  return depths;
}

VoxelPaths voxel_paths(const VoxelSolid& solid, std::span<const VoxelIndex> sources,
                       const VoxelPathOptions& options) {
  VoxelPaths paths{std::vector(solid.count(), infinity), std::vector(solid.count(), none)};
  std::array<std::pair<int, float>, cell_steps.size()> steps;
  std::ranges::transform(cell_steps, steps.begin(), [&](GridCell step) {
    return std::pair(solid.grid.offset(step), length(Vec3(step)) * solid.grid.cell_size);
  });
  const auto cost = [&](VoxelIndex v) { return options.costs.empty() ? 1 : options.costs[v]; };

  // Floats above zero sort as their bits do, so one comparison orders by distance and then voxel.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> front;
  const auto reach = [&](float distance, VoxelIndex voxel) {
    front.push(std::uint64_t{std::bit_cast<std::uint32_t>(distance)} << 32 | voxel);
  };
  for (const VoxelIndex source : sources) {
    if (source == none || paths.distances[source] == 0) continue;
    paths.distances[source] = 0;
    reach(0, source);
  }
  while (!front.empty()) {
    const auto so_far = std::bit_cast<float>(static_cast<std::uint32_t>(front.top() >> 32));
    const auto voxel = static_cast<VoxelIndex>(front.top());
    front.pop();
    if (so_far > paths.distances[voxel]) continue;
    const int here = solid.grid.offset(solid.cells[voxel]);
    for (const auto& [offset, step_length] : steps) {
      const VoxelIndex next = solid.voxels[here + offset];
      if (next == none || paths.distances[next] <= so_far) continue;
      const float further = so_far + step_length * (cost(voxel) + cost(next)) / 2;
      if (further >= paths.distances[next] || further > options.limit) continue;
      paths.distances[next] = further;
      paths.previous[next] = voxel;
      reach(further, next);
    }
  }
  return paths;
}

}  // namespace ossa
