#include "ossa/rig/fit/volume.h"

namespace ossa::fitting {
namespace {

/// Below the first, limbs merge; above the second, nothing more is learnt.
constexpr int least_resolution = 48;
constexpr int most_resolution = 192;
/// Only so many of the largest floating parts are tied on.
constexpr std::size_t most_islands = 64;

/// Lists and numbers the cells that `solid.voxels` marks as filled.
void renumber(VoxelSolid& solid) {
  solid.cells.clear();
  const GridCell size = solid.grid.size;
  for (int i = 0; i < std::ssize(solid.voxels); ++i) {
    if (solid.voxels[i] == none) continue;
    solid.voxels[i] = solid.count();
    solid.cells.emplace_back(i % size.x, i / size.x % size.y, i / (size.x * size.y));
  }
  solid.on_surface.assign(solid.cells.size(), 0);
}

/// Joins the islands by their shortest gaps (Prim 1957).
void tie_islands(VoxelSolid& solid) {
  std::vector<std::vector<VoxelIndex>> islands = find_islands(solid);
  if (islands.size() < 2) return;
  islands.resize(std::min(islands.size(), most_islands));
  struct Loose {
    std::span<const VoxelIndex> voxels;
    std::pair<Vec3, Vec3> thread;
    float gap() const { return distance(thread.first, thread.second); }
  };
  std::vector<Loose> loose;
  for (const auto& island : std::span(islands).subspan(1)) {
    loose.push_back({island, nearest_pair(solid, island, islands[0])});
  }
  while (!loose.empty()) {
    const auto nearest = std::ranges::min_element(loose, {}, &Loose::gap);
    const Loose tied = *nearest;
    loose.erase(nearest);
    const int steps = 2 * tied.gap() / solid.grid.cell_size;
    for (int i = 1; i < steps; ++i) {
      const Vec3 p = mix(tied.thread.first, tied.thread.second, float(i) / steps);
      solid.voxels[solid.grid.offset(solid.grid.cell_at(p))] = 0;
    }
    for (Loose& other : loose) {
      const Loose by_this{other.voxels, nearest_pair(solid, other.voxels, tied.voxels)};
      if (by_this.gap() < other.gap()) other = by_this;
    }
  }
  renumber(solid);
}

}  // namespace

float Volume::radius(Vec3 p) const {
  const GridCell home = solid.grid.cell_at(p);
  float deepest = depth(home);
  for (const GridCell step : cell_steps) deepest = std::max(deepest, depth(home + step));
  return deepest;
}

float Volume::run(Vec3 p, Vec3 direction, float least_depth) const {
  float along = 0;
  while (depth(p + along * direction) > least_depth) along += cell() / 2;
  return along;
}

float Volume::fullness() const {
  const GridCell size = solid.grid.size - 2;
  return solid.count() / std::pow(float(std::max({size.x, size.y, size.z})), 3.0f);
}

Volume fill_volume(const Soup& soup, float fullness, int voxels) {
  // In steps of 16, so that rounding in the mesh hardly ever changes the grid.
  const float wanted = std::min<float>(std::cbrt(voxels / fullness), most_resolution);
  const int resolution = std::max<int>(16 * std::lround(wanted / 16), least_resolution);
  Volume volume{voxelise(soup.positions, soup.triangles, {.resolution = resolution})};
  tie_islands(volume.solid);
  volume.depths = voxel_depths(volume.solid);
  return volume;
}

Volume moved(const Volume& volume, const Mat3& quarter_turns, float scale, Vec3 shift) {
  const VoxelGrid& old = volume.solid.grid;
  Volume result;
  VoxelGrid& grid = result.solid.grid;
  grid.size = GridCell(abs(quarter_turns * Vec3(old.size)));
  grid.cell_size = scale * old.cell_size;
  const auto place = [&](Vec3 p) { return scale * (quarter_turns * p) + shift; };
  grid.origin = min(place(old.origin), place(old.origin + Vec3(old.size) * old.cell_size));
  const auto offset = [&](VoxelIndex v) {
    return grid.offset(grid.cell_at(place(volume.solid.centre(v))));
  };
  result.solid.voxels.assign(grid.cell_count(), none);
  for (VoxelIndex v = 0; v < volume.solid.count(); ++v) result.solid.voxels[offset(v)] = 0;
  renumber(result.solid);
  result.depths.resize(volume.depths.size());
  for (VoxelIndex v = 0; v < volume.solid.count(); ++v) {
    result.depths[result.solid.voxels[offset(v)]] = scale * volume.depths[v];
  }
  return result;
}

std::vector<std::vector<VoxelIndex>> find_islands(const VoxelSolid& solid) {
  std::vector<std::vector<VoxelIndex>> islands;
  std::vector<std::uint8_t> seen(solid.count());
  for (VoxelIndex start = 0; start < solid.count(); ++start) {
    if (std::exchange(seen[start], 1) != 0) continue;
    std::vector<VoxelIndex>& island = islands.emplace_back(1, start);
    for (std::size_t i = 0; i < island.size(); ++i) {
      for (const GridCell step : face_steps) {
        const VoxelIndex next = solid.beside(island[i], step);
        if (next != none && std::exchange(seen[next], 1) == 0) island.push_back(next);
      }
    }
  }
  std::ranges::stable_sort(islands, std::greater(), [](const auto& it) { return it.size(); });
  return islands;
}

std::pair<Vec3, Vec3> nearest_pair(const VoxelSolid& solid, std::span<const VoxelIndex> a,
                                   std::span<const VoxelIndex> b) {
  const auto nearest = [&](std::span<const VoxelIndex> voxels, Vec3 to) {
    const auto away = [&](VoxelIndex v) { return distance(solid.centre(v), to); };
    return solid.centre(std::ranges::min(voxels, {}, away));
  };
  Vec3 middle(0);
  for (const VoxelIndex v : a) middle += solid.centre(v) / float(a.size());
  const Vec3 on_a = nearest(a, nearest(b, middle));
  return {on_a, nearest(b, on_a)};
}

}  // namespace ossa::fitting
