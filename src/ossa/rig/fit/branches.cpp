#include <numeric>

#include "ossa/rig/fit/survey.h"

namespace ossa::fitting {
namespace {

constexpr std::size_t most_branches = 48;
/// A branch must be this much longer than twice the depth of what it leaves.
constexpr float least_branch = 0.03f;

/// Cheap along the ridges of the depth field, which are the middles of limbs, and dear up its
/// slopes. So a path follows an arm to the shoulder even where the hand touches the hip. Cloth is
/// all ridge, and is dear for being thin.
std::vector<float> ridge_costs(const Volume& volume) {
  constexpr float slope_cost = 40;
  constexpr float thin_cells = 2;
  const VoxelSolid& solid = volume.solid;
  std::array<float, cell_steps.size()> per_length{};
  std::ranges::transform(cell_steps, per_length.begin(),
                         [&](GridCell step) { return 1 / (length(Vec3(step)) * volume.cell()); });
  std::vector<float> costs(solid.count());
  for (VoxelIndex v = 0; v < solid.count(); ++v) {
    const float depth = volume.depths[v];
    float slope = 0;
    for (std::size_t s = 0; s < cell_steps.size(); ++s) {
      const VoxelIndex next = solid.beside(v, cell_steps[s]);
      if (next != none) slope = std::max(slope, (volume.depths[next] - depth) * per_length[s]);
    }
    const float thinness = thin_cells * volume.cell() / (depth + 0.5f * volume.cell());
    costs[v] = (1 + slope_cost * square(square(slope))) * (1 + square(thinness));
  }
  return costs;
}

/// Whether a branch only ends beside a longer one, or leaves it just before its end.
bool is_twig(const Volume& volume, const Line& branch, const Line& longer) {
  const auto is_within = [&](Vec3 p, float radii) {
    const Vec3 beside = longer.at(longer.nearest_share(p));
    return distance(p, beside) < radii * volume.radius(beside) + 2 * volume.cell();
  };
  return is_within(branch.at(1), 1.6f) ||
         (longer.length() < 1.3f * branch.length() && is_within(branch.at(0.75f), 1));
}

}  // namespace

std::vector<Line> trace_branches(const Volume& volume, const Column& trunk, float crotch) {
  const VoxelSolid& solid = volume.solid;
  std::vector<VoxelIndex> sources;
  const float stout = 0.25f * trunk.most_depth(0, 1);
  for (int y = trunk.layer(crotch); y < std::ssize(trunk.centres); ++y) {
    if (trunk.depths[y] > stout) sources.push_back(solid.at(trunk.centres[y]));
  }
  const std::vector<float> costs = ridge_costs(volume);
  const VoxelPaths paths = voxel_paths(solid, sources, {.costs = costs});

  // From the leaves of the tree of paths inward, each voxel keeps its furthest tip. A tip that
  // loses at a fork has been a branch of its own up to there.
  struct Reach {
    VoxelIndex tip = none;
    float length = 0;
  };
  std::vector<Reach> reaches(solid.count());
  std::vector<int> children(solid.count());
  for (const VoxelIndex parent : paths.previous) {
    if (parent != none) ++children[parent];
  }
  std::vector<VoxelIndex> ready;
  for (VoxelIndex v = 0; v < solid.count(); ++v) {
    reaches[v].tip = v;
    if (children[v] == 0) ready.push_back(v);
  }
  std::vector<Reach> branches;
  const auto end_at = [&](VoxelIndex fork, Reach reach) {
    if (reach.length > 2 * volume.depths[fork] + least_branch) branches.push_back(reach);
  };
  for (std::size_t i = 0; i < ready.size(); ++i) {
    const VoxelIndex parent = paths.previous[ready[i]];
    Reach reach = reaches[ready[i]];
    if (parent == none) {
      end_at(ready[i], reach);
      continue;
    }
    reach.length += distance(solid.centre(ready[i]), solid.centre(parent));
    if (reach.length > reaches[parent].length) std::swap(reach, reaches[parent]);
    end_at(parent, reach);
    if (--children[parent] == 0) ready.push_back(parent);
  }
  std::ranges::stable_sort(branches, std::greater(), &Reach::length);
  branches.resize(std::min(branches.size(), most_branches));

  std::vector<Line> lines;
  for (const Reach& branch : branches) {
    std::vector<Vec3> points;
    for (VoxelIndex v = branch.tip; v != none; v = paths.previous[v]) {
      points.push_back(solid.centre(v));
    }
    std::ranges::reverse(points);
    Line line = Line(std::move(points)).smoothed();
    const auto covers = [&](const Line& longer) { return is_twig(volume, line, longer); };
    if (std::ranges::none_of(lines, covers)) lines.push_back(std::move(line));
  }
  return lines;
}

Crowding crowding(const Volume& volume, const Line& branch, float from, float to) {
  constexpr int stations = 12;
  constexpr int spokes = 16;
  Crowding crowded;
  for (int i = 0; i < stations; ++i) {
    const float share = std::lerp(from, to, i / (stations - 1.0f));
    const Vec3 centre = branch.at(share);
    const Vec3 along = branch.direction(share);
    const float clear = 2 * volume.radius(centre) + 2.5f * volume.cell();
    const Vec3 first = unit(any_perpendicular(along));
    int joined = 0;
    for (int spoke = 0; spoke < spokes; ++spoke) {
      joined += volume.run(centre, turn_about(along, 2 * pi * spoke / spokes) * first) > clear;
    }
    crowded.length += float(joined > 0) / stations;
    crowded.girth += float(joined) / (spokes * stations);
  }
  return crowded;
}

}  // namespace ossa::fitting
