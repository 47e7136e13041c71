#include "ossa/gear/fix/lattice.h"

#include <numeric>

namespace ossa::clipping {
namespace {

constexpr float largest_trim_m = 0.08f;  ///< Across a piece that stays rigid.
constexpr float widest_gap_m = 0.012f;   ///< Between sheets that move together.
/// Sheets whose weights differ by more lie on different limbs, however near they are.
constexpr float same_limb = 0.6f;
constexpr float smoothing_step = 0.8f;  ///< Under 1, or a chequered change would never settle.
constexpr float least_say = 0.1f;       ///< Of a triangle's far corner, in a demand on it.
constexpr float fewest_steps = 30;
constexpr float most_steps = 200;
constexpr int polishing_steps = 2;

std::vector<VertexIndex> find_handles(const Layer& item, const Shells& pieces, float size) {
  const std::vector<Vec3>& points = item.mesh.positions;
  std::vector<VertexIndex> handles(points.size());
  if (item.wear.kind == WearKind::rigid) return handles;
  std::vector<Bounds> bounds(pieces.count);
  for (std::size_t v = 0; v < points.size(); ++v) bounds[pieces.of_vertex[v]].add(points[v]);
  std::vector<int> of_piece(pieces.count, none);
  int count = 0;
  for (std::size_t v = 0; v < points.size(); ++v) {
    int& last = of_piece[pieces.of_vertex[v]];
    if (last == none || length(bounds[pieces.of_vertex[v]].size()) > largest_trim_m * size) {
      last = count++;
    }
    handles[v] = last;
  }
  return handles;
}

/// The item's triangles, and from each vertex two more to the nearest other sheet.
std::vector<Triangle> with_ties(const Layer& item, const Shells& pieces, float size) {
  const WeldedMesh& mesh = item.mesh;
  const NearestSurface surface(mesh.positions, mesh.triangles);
  const std::vector<Vec3> normals = vertex_normals(mesh.positions, mesh.triangles);
  std::vector<Triangle> tied = mesh.triangles;
  for (VertexIndex v = 0; v < item.weights.size(); ++v) {
    const auto other = surface.to(mesh.positions[v], widest_gap_m * size, [&](const auto& near) {
      const Triangle& corners = mesh.triangles[near.triangle];
      const bool is_apart = pieces.of_vertex[corners[0]] != pieces.of_vertex[v] ||
                            dot(blend(normals, corners, near.weights), normals[v]) < 0;
      return is_apart && weight_difference(item.weights[v], item.weights[corners[0]]) < same_limb;
    });
    if (!other) continue;
    const auto [a, b, c] = mesh.triangles[other->triangle];
    tied.insert(tied.end(), {{v, a, b}, {v, b, c}});
  }
  return tied;
}

/// One Jacobi step of the membrane. Without springs it evens a change out and does not shrink it.
void smooth(const Lattice& lattice, float reach_m, bool has_springs, const Change& from,
            Change& to) {
  for (std::size_t h = 0; h < lattice.spacing.size(); ++h) {
    const std::span<const VertexIndex> links = lattice.links.of(h);
    const std::span<float> value = to.of(h);
    const float kept = 1 / (1 + square(lattice.spacing[h] / (2 * reach_m)));
    const float own = links.empty() ? 1 : 1 - smoothing_step * (has_springs ? 1 : kept);
    std::ranges::transform(from.of(h), value.begin(), [&](float x) { return own * x; });
    for (const VertexIndex link : links) {
      const float share = smoothing_step * kept / static_cast<float>(links.size());
      const std::span<const float> other = from.of(link);
      for (std::size_t i = 0; i < value.size(); ++i) value[i] += share * other[i];
    }
  }
}

/// `pushes` is working memory.
void meet(std::span<const Demand> demands, float most, Change& change, Change& pushes) {
  std::vector<float> says(change.values.size() / change.width);
  std::ranges::fill(pushes.values, 0.0f);
  for (const Demand& demand : demands) {
    const float lacking = demand.least_m - lift_of(demand, change);
    for (int corner = 0; corner < 3 && lacking > 0; ++corner) {
      const float say = lacking * (least_say + demand.shares[corner]);
      const std::span<float> push = pushes.of(demand.handles[corner]);
      says[demand.handles[corner]] += say;
      for (const Demand::Term& term : demand.terms) push[term.column] += say * lacking * term.step;
    }
  }
  for (std::size_t h = 0; h < says.size(); ++h) {
    if (says[h] == 0) continue;
    const std::span<float> value = change.of(h);
    for (std::size_t i = 0; i < value.size(); ++i) value[i] += pushes.of(h)[i] / says[h];
    const float size =
        std::sqrt(std::inner_product(value.begin(), value.end(), value.begin(), 0.f));
    for (float& x : value) x *= size > most ? most / size : 1;
  }
}

}  // namespace

Lattice lattice_of(const Layer& item, float size) {
  const std::vector<Vec3>& points = item.mesh.positions;
  const Shells pieces = find_shells(find_neighbours(points.size(), item.mesh.triangles));
  Lattice lattice{find_handles(item, pieces, size)};
  std::vector<Vec3> places(std::ranges::max(lattice.handles) + 1);
  for (std::size_t v = 0; v < points.size(); ++v) places[lattice.handles[v]] = points[v];

  std::vector<Triangle> triangles = with_ties(item, pieces, size);
  for (Triangle& triangle : triangles) {
    for (VertexIndex& v : triangle) v = lattice.handles[v];
  }
  std::erase_if(triangles, [](const Triangle& it) { return it[0] == it[1] && it[1] == it[2]; });
  lattice.links = find_neighbours(places.size(), triangles);
  lattice.spacing.resize(places.size());
  for (std::size_t h = 0; h < places.size(); ++h) {
    const std::span<const VertexIndex> links = lattice.links.of(h);
    for (const VertexIndex link : links) {
      lattice.spacing[h] += distance(places[h], places[link]) / static_cast<float>(links.size());
    }
  }
  return lattice;
}

float lift_of(const Demand& demand, const Change& change) {
  float lift = 0;
  for (int corner = 0; corner < 3; ++corner) {
    const std::span<const float> value = change.of(demand.handles[corner]);
    for (const Demand::Term& term : demand.terms) {
      lift += demand.shares[corner] * term.lift_m * value[term.column];
    }
  }
  return lift;
}

void relax(const Lattice& lattice, std::span<const Demand> demands, float reach_m, float most,
           Change& change) {
  const float spacing = std::accumulate(lattice.spacing.begin(), lattice.spacing.end(), 0.0f) /
                        static_cast<float>(lattice.spacing.size());
  // A change spreads by the root of the number of steps.
  const int steps = spacing > 0
                        ? std::clamp(4 * square(reach_m / spacing), fewest_steps, most_steps)
                        : fewest_steps;
  Change other = change;
  for (int step = 0; step < steps; ++step) {
    smooth(lattice, reach_m, true, change, other);
    std::swap(change, other);
    meet(demands, most, change, other);
  }
}

Change polished(const Lattice& lattice, float reach_m, Change change) {
  Change other = change;
  for (int step = 0; step < polishing_steps; ++step) {
    smooth(lattice, reach_m / 2, false, change, other);
    std::swap(change, other);
  }
  return change;
}

}  // namespace ossa::clipping
