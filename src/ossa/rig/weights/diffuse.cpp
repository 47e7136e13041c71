#include "ossa/rig/weights/diffuse.h"

#include <Eigen/SparseCholesky>

#include "ossa/base/parallel.h"

namespace ossa::binding {
namespace {

/// Cotangents are kept positive, so that no weight overshoots, and finite on slivers.
constexpr float least_cotangent = 1e-3f;
constexpr float most_cotangent = 20;
constexpr float least_weight = 2e-3f;

/// Its lower triangle.
Eigen::SparseMatrix<double> heat_matrix(std::span<const Vec3> positions,
                                        std::span<const Triangle> triangles,
                                        std::span<const float> heats) {
  std::vector<double> diagonal(heats.begin(), heats.end());
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(3 * triangles.size() + positions.size());
  for (const Triangle& triangle : triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const auto [low, high] = std::minmax(triangle[(corner + 1) % 3], triangle[(corner + 2) % 3]);
      const Vec3 a = unit(positions[low] - positions[triangle[corner]]);
      const Vec3 b = unit(positions[high] - positions[triangle[corner]]);
      const float cotangent = dot(a, b) / std::max(length(cross(a, b)), 1e-6f);
      const double link = std::clamp(cotangent, least_cotangent, most_cotangent) / 2;
      entries.emplace_back(high, low, -link);
      diagonal[low] += link;
      diagonal[high] += link;
    }
  }
  for (int v = 0; v < std::ssize(diagonal); ++v) entries.emplace_back(v, v, diagonal[v]);
  Eigen::SparseMatrix<double> matrix(std::ssize(diagonal), std::ssize(diagonal));
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

}  // namespace

std::vector<Weights> diffuse(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                             std::span<const float> heats, std::span<const Weights> targets) {
  Weights bones;
  for (const Weights& target : targets) add_weights(bones, target);
  if (bones.size() == 1) return std::vector(positions.size(), Weights{{bones[0].joint, 1}});

  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(
      heat_matrix(positions, triangles, heats));
  std::vector<std::vector<std::pair<VertexIndex, float>>> warmed(bones.size());
  parallel_for(bones.size(), [&](std::size_t b) {
    Eigen::VectorXd supply(positions.size());
    for (std::size_t v = 0; v < positions.size(); ++v) {
      supply[v] = heats[v] * weight_of(targets[v], bones[b].joint);
    }
    const Eigen::VectorXd solved = solver.solve(supply);
    for (VertexIndex v = 0; v < positions.size(); ++v) {
      if (solved[v] > least_weight) warmed[b].emplace_back(v, solved[v]);
    }
  });

  std::vector<Weights> weights(positions.size());
  for (std::size_t b = 0; b < bones.size(); ++b) {
    for (const auto& [v, weight] : warmed[b]) weights[v].push_back({bones[b].joint, weight});
  }
  for (std::size_t v = 0; v < weights.size(); ++v) {
    if (weights[v].empty()) weights[v] = targets[v];
  }
  return weights;
}

}  // namespace ossa::binding
