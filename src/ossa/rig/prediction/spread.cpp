#include "ossa/rig/prediction/spread.h"

#include "ossa/base/parallel.h"
#include "ossa/geometry/nearest.h"
#include "ossa/rig/weights/diffuse.h"
#include "ossa/rig/weights/proxy.h"

namespace ossa {
namespace {

using namespace binding;

/// A row keeps more than it will end with, since some of its largest may prove to be leaks.
constexpr int kept_entries = 10;
/// A point this near a vertex, over the mesh's size, is that vertex.
constexpr float same_place = 1e-4f;

/// A dense row has a little of every joint. Its median is that haze, and is taken off twice over.
Weights sparse_row(std::span<const float> row) {
  constexpr std::size_t enough_for_median = 12;
  float haze = 0;
  if (row.size() >= enough_for_median) {
    std::vector<float> sorted(row.begin(), row.end());
    std::ranges::nth_element(sorted, sorted.begin() + sorted.size() / 2);
    haze = std::max(0.0f, std::min(2 * sorted[sorted.size() / 2], std::ranges::max(row) / 2));
  }
  Weights weights;
  for (int column = 0; column < std::ssize(row); ++column) {
    if (row[column] > haze) weights.push_back({column, row[column] - haze});
  }
  keep_heaviest(weights, kept_entries);
  weights.shrink_to_fit();
  return weights;
}

std::vector<Weights> sparse_rows(const Prediction& prediction) {
  std::vector<Weights> rows(prediction.rows());
  parallel_blocks(rows.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      rows[i] = sparse_row(
          std::span(prediction.weights).subspan(i * prediction.columns, prediction.columns));
    }
  });
  return rows;
}

std::vector<std::optional<NearestPoint>> nearest_to(const NearestSurface& surface,
                                                    std::span<const Vec3> points,
                                                    float within = infinity) {
  std::vector<std::optional<NearestPoint>> found(points.size());
  parallel_blocks(points.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) found[i] = surface.to(points[i], within);
  });
  return found;
}

/// If every vertex is among the points, the mean of the rows at each.
std::optional<std::vector<Weights>> rows_on_vertices(std::span<const Vec3> points,
                                                     std::span<const Weights> rows,
                                                     const WeldedMesh& mesh, float size) {
  std::vector<Weights> weights(mesh.positions.size());
  if (points.empty()) {
    for (std::size_t i = 0; i < rows.size(); ++i) add_weights(weights[mesh.welded[i]], rows[i]);
    return weights;
  }
  const auto found = nearest_to(NearestSurface(points), mesh.positions, same_place * size);
  if (!std::ranges::all_of(found, [](const auto& it) { return it.has_value(); }))
    return std::nullopt;
  for (std::size_t v = 0; v < weights.size(); ++v) weights[v] = rows[found[v]->triangle];
  return weights;
}

/// Each sample warms the corners of the triangle that it lies on, the nearer the more, and the
/// warmth spreads about as far as samples lie apart.
std::vector<Weights> interpolate_samples(std::span<const Vec3> points,
                                         std::span<const Weights> rows, const Proxy& proxy) {
  const float area_each =
      std::accumulate(proxy.areas.begin(), proxy.areas.end(), 0.0f) / points.size();
  std::vector<Weights> targets(proxy.positions.size());
  const auto feet = nearest_to(NearestSurface(proxy.positions, proxy.triangles), points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!feet[i]) continue;
    for (const VertexIndex v : proxy.triangles[feet[i]->triangle]) {
      const float spacings_squared = square(distance(proxy.positions[v], points[i])) / area_each;
      add_weights(targets[v], rows[i], 1 / square(0.1f + spacings_squared));
    }
  }
  // A shell that no sample fell on takes the nearest one's row.
  constexpr float faint_heat = 1e-3f;
  constexpr float sample_heat = 4;
  const auto nearest = nearest_to(NearestSurface(points), proxy.positions);
  std::vector<float> heats(targets.size());
  for (std::size_t v = 0; v < targets.size(); ++v) {
    const float share = proxy.areas[v] / area_each;
    heats[v] = targets[v].empty() ? faint_heat * share : sample_heat * std::max(1.0f, share);
    if (targets[v].empty() && nearest[v]) targets[v] = rows[nearest[v]->triangle];
    keep_heaviest(targets[v], kept_entries);
  }
  return diffuse(proxy.positions, proxy.triangles, heats, targets);
}

}  // namespace

std::vector<Weights> spread_prediction(const Prediction& prediction, const WeldedMesh& mesh,
                                       std::span<const Vec3> skeleton) {
  const std::vector<Weights> rows = sparse_rows(prediction);
  std::vector<Segment> joints(skeleton.size());
  std::ranges::transform(skeleton, joints.begin(), [](Vec3 it) { return Segment{it, it}; });
  const Proxy proxy = make_proxy(mesh, joints);
  auto weights = rows_on_vertices(prediction.points, rows, mesh, proxy.size);
  if (!weights)
    weights = weights_from_proxy(proxy, interpolate_samples(prediction.points, rows, proxy), mesh);
  for (Weights& vertex : *weights) keep_heaviest(vertex, kept_entries);
  return std::move(*weights);
}

}  // namespace ossa
