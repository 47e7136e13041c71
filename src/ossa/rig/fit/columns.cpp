#include <numeric>

#include "ossa/rig/fit/survey.h"

namespace ossa::fitting {
namespace {

/// No humanoid's legs part higher than this, and what parts above it is ears or hair.
constexpr float highest_crotch = 0.64f;
/// Legs are apart, though they may touch, where the middle is this much shallower than they are.
constexpr float parted_depth = 0.55f;
/// The stretch above a sole in which to look for the shin.
constexpr float shin_from = 0.03f;
constexpr float shin_to = 0.13f;

/// The deepest cell near the plane of symmetry, at one height and one Z.
GridCell deepest_across(const Volume& volume, int y, int z) {
  const VoxelGrid& grid = volume.solid.grid;
  const int middle = grid.cell_at(Vec3(0)).x;
  GridCell best(middle, y, z);
  for (int away = 1; away <= 0.015f / grid.cell_size; ++away) {
    for (const int x : {middle - away, middle + away}) {
      if (volume.depth(GridCell(x, y, z)) > volume.depth(best)) best.x = x;
    }
  }
  return best;
}

/// The Z over which the body stands.
float find_footing(const Volume& volume) {
  float sum = 0;
  float total = 1e-9f;
  for (VoxelIndex v = 0; v < volume.solid.count(); ++v) {
    const Vec3 p = volume.solid.centre(v);
    if (p.y < 0.1f || p.y > 0.3f || std::abs(p.x) < 0.03f) continue;
    sum += volume.depths[v] * p.z;
    total += volume.depths[v];
  }
  return sum / total;
}

float lowest_on(const Volume& volume, Side side) {
  float lowest = 1;
  for (VoxelIndex v = 0; v < volume.solid.count(); ++v) {
    const Vec3 p = volume.solid.centre(v);
    if (sign_of(side) * p.x > 0.025f) lowest = std::min(lowest, p.y);
  }
  return std::max(lowest, 0.0f);
}

/// The thickest upright thing just above the floor. A tail is in the middle and far behind, and a
/// staff or a knuckle far out.
Vec3 find_shin(const Volume& volume, const Column& trunk, Side side, float sole) {
  const VoxelGrid& grid = volume.solid.grid;
  const Vec3 body = trunk.around(0.55f, 0.1f);
  const int low = trunk.layer(sole + shin_from);
  const int high = trunk.layer(sole + shin_to);
  Vec3 best(sign_of(side) * 0.05f, 0, body.z);
  float most = 0;
  for (int z = 0; z < grid.size.z; ++z) {
    for (int x = 0; x < grid.size.x; ++x) {
      const Vec3 p = grid.centre({x, 0, z});
      if (sign_of(side) * p.x <= 0) continue;
      float sum = 0;
      for (int y = low; y <= high; ++y) sum += volume.depth(GridCell(x, y, z));
      sum *= ease(-0.02f, 0.03f, std::abs(p.x)) / (1 + square(length(horizontal(p - body)) / 0.2f));
      if (sum > most) std::tie(most, best) = std::pair(sum, p);
    }
  }
  return best;
}

/// Draws the column's point in one layer to the middle of the flesh near `from`, on its own side.
/// Weighting by depth makes cloth count for nothing.
void settle(const Volume& volume, Side side, int layer, Vec3 from, Column& column) {
  const VoxelGrid& grid = volume.solid.grid;
  Vec3 centre(from.x, grid.centre({0, layer, 0}).y, from.z);
  for (int pass = 0; pass < 2; ++pass) {
    const float reach = 1.2f * volume.radius(centre) + 2 * grid.cell_size;
    const GridCell low = grid.cell_at(centre - reach);
    const GridCell high = grid.cell_at(centre + reach);
    Vec3 sum(0);
    float total = 0;
    for (int z = low.z; z <= high.z; ++z) {
      for (int x = low.x; x <= high.x; ++x) {
        const Vec3 p = grid.centre({x, layer, z});
        if (sign_of(side) * p.x < 0.25f * grid.cell_size || distance(p, centre) > reach) continue;
        const float weight = square(volume.depth(GridCell(x, layer, z)));
        sum += weight * p;
        total += weight;
      }
    }
    if (total > 0) centre = sum / total;
  }
  column.centres[layer] = centre;
  column.depths[layer] = volume.depth(centre);
}

Column trace_leg(const Volume& volume, const Column& trunk, Side side, float sole) {
  Column leg = trunk;
  const int start = trunk.layer(sole + (shin_from + shin_to) / 2);
  settle(volume, side, start, find_shin(volume, trunk, side, sole), leg);
  for (int y = start - 1; y >= 0; --y) settle(volume, side, y, leg.centres[y + 1], leg);
  for (int y = start + 1; y < std::ssize(leg.centres); ++y) {
    settle(volume, side, y, leg.centres[y - 1], leg);
  }
  return leg;
}

float find_crotch(const Volume& volume, const std::array<Column, 2>& legs) {
  constexpr int least_layers = 2;  // One alone is a seam.
  int parted = 0;
  float crotch = 0;
  for (int y = 0; y <= legs[0].layer(highest_crotch); ++y) {
    const auto [left, right] = std::pair(legs[0].centres[y], legs[1].centres[y]);
    const float between =
        std::min({volume.depth(mix(left, right, 0.5f)), volume.depth(mix(left, right, 0.4f)),
                  volume.depth(mix(left, right, 0.6f))});
    const bool apart = between < parted_depth * std::min(legs[0].depths[y], legs[1].depths[y]);
    parted = apart ? parted + 1 : 0;
    // Depth grows as fast as height above the crotch, so this much was already above it.
    if (parted >= least_layers) crotch = std::max(left.y - between / 2, 0.0f);
  }
  return crotch;
}

}  // namespace

int Column::layer(float y) const {
  const float layers = (y - centres[0].y) / (centres[1].y - centres[0].y);
  return std::clamp<int>(std::lround(layers), 0, std::ssize(centres) - 1);
}

std::span<const float> Column::depths_between(float low, float high) const {
  return std::span(depths).subspan(layer(low), std::max(layer(high) - layer(low), 0) + 1);
}

float Column::least_depth(float low, float high) const {
  return std::ranges::min(depths_between(low, high));
}

float Column::most_depth(float low, float high) const {
  return std::ranges::max(depths_between(low, high));
}

Vec3 Column::around(float y, float reach) const {
  const auto [first, last] = std::pair(layer(y - reach), layer(y + reach));
  const Vec3 mean =
      std::accumulate(&centres[first], &centres[last] + 1, Vec3(0)) / float(last - first + 1);
  return {mean.x, y, mean.z};
}

Column trace_trunk(const Volume& volume) {
  // The way with the greatest sum of depths, moving a cell a layer at most (Viterbi 1967).
  const VoxelGrid& grid = volume.solid.grid;
  const float footing = find_footing(volume);
  const float step_cost = 0.3f * grid.cell_size;
  std::vector sums(grid.size.y, std::vector<float>(grid.size.z));
  const auto best_below = [&](int y, int z) {
    std::pair best(sums[y - 1][z], z);
    for (const int from : {std::max(z - 1, 0), std::min(z + 1, grid.size.z - 1)}) {
      if (sums[y - 1][from] - step_cost > best.first) best = {sums[y - 1][from] - step_cost, from};
    }
    return best;
  };
  for (int y = 1; y < grid.size.y; ++y) {
    for (int z = 0; z < grid.size.z; ++z) {
      // A pack may be stouter than the back that carries it, but is not over the feet.
      const float astray = (grid.centre({0, y, z}).z - footing) / 0.15f;
      sums[y][z] = best_below(y, z).first +
                   volume.depth(deepest_across(volume, y, z)) / (1 + square(astray));
    }
  }
  Column trunk{std::vector<Vec3>(grid.size.y), std::vector<float>(grid.size.y)};
  int z = std::ranges::max_element(sums.back()) - sums.back().begin();
  for (int y = grid.size.y - 1; y >= 0; --y) {
    const GridCell cell = deepest_across(volume, y, z);
    trunk.centres[y] = grid.centre(cell);
    trunk.depths[y] = volume.depth(cell);
    if (y > 0) z = best_below(y, z).second;
  }
  return trunk;
}

LegTraces trace_legs(const Volume& volume, const Column& trunk) {
  LegTraces legs;
  for (const Side side : both_sides) {
    const int i = static_cast<int>(side);
    legs.soles[i] = lowest_on(volume, side);
    legs.columns[i] = trace_leg(volume, trunk, side, legs.soles[i]);
  }
  const auto length_at = [&](float y) {
    float sum = volume.cell();
    for (const int i : {0, 1}) {
      const Vec3 p = legs.columns[i].at(legs.soles[i] + y);
      sum += volume.run(p, axis_z) + volume.run(p, -axis_z);
    }
    return sum;
  };
  legs.foot_ratio = std::max(length_at(0.015f), length_at(0.025f)) / length_at(0.1f);
  legs.crotch = find_crotch(volume, legs.columns);
  return legs;
}

}  // namespace ossa::fitting
