#include "ossa/body/morph/smoothing.h"

#include <Eigen/SparseCholesky>

#include "ossa/body/morph/shells.h"
#include "ossa/geometry/topology.h"

namespace ossa::morphing {
namespace {

// Obtuse corners give negative weights and slivers huge ones; both would make smoothing overshoot.
constexpr double least_weight = 0.02;
constexpr double most_weight = 10;
/// That of an edge in an even mesh.
constexpr double tie_weight = 0.5;
/// A square millimetre. Smaller cells only make the system stiff.
constexpr double least_area_m2 = 1e-6;

std::vector<SurfaceGraph::Edge> cotangent_edges(const WeldedMesh& mesh) {
  const Neighbours neighbours = find_neighbours(mesh.positions.size(), mesh.triangles);
  std::vector<double> weights(neighbours.items.size());
  for (const Triangle& t : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const auto [a, b] = std::minmax(t[(corner + 1) % 3], t[(corner + 2) % 3]);
      const Vec3 to_a = mesh.positions[a] - mesh.positions[t[corner]];
      const Vec3 to_b = mesh.positions[b] - mesh.positions[t[corner]];
      const auto ring = neighbours.of(a);
      weights[neighbours.first[a] + (std::ranges::lower_bound(ring, b) - ring.begin())] +=
          dot(to_a, to_b) / std::max(2 * length(cross(to_a, to_b)), 1e-12f);
    }
  }
  std::vector<SurfaceGraph::Edge> edges;
  for (VertexIndex a = 0; a < mesh.positions.size(); ++a) {
    for (auto i = neighbours.first[a]; i < neighbours.first[a + 1]; ++i) {
      const VertexIndex b = neighbours.items[i];
      if (a < b) edges.push_back({a, b, std::clamp(weights[i], least_weight, most_weight)});
    }
  }
  return edges;
}

}  // namespace

SurfaceGraph surface_graph(const WeldedMesh& mesh, float tie_reach_m) {
  SurfaceGraph graph{cotangent_edges(mesh)};
  for (const auto [a, b] : shell_ties(mesh, tie_reach_m)) graph.edges.push_back({a, b, tie_weight});
  for (const float area : vertex_areas(mesh.positions, mesh.triangles)) {
    graph.areas.push_back(std::max<double>(area, least_area_m2));
  }
  return graph;
}

void apply_laplacian(const SurfaceGraph& graph, const Field& field, Field& out) {
  out.assign(field.size(), glm::dvec3(0));
  for (const auto& [a, b, weight] : graph.edges) {
    const glm::dvec3 flow = weight * (field[a] - field[b]);
    out[a] += flow;
    out[b] -= flow;
  }
}

Diffusion::Diffusion(const SurfaceGraph& graph, std::span<const double> mass, double length_m) {
  const int count = std::ssize(mass);
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(count + 3 * graph.edges.size());
  for (int v = 0; v < count; ++v) entries.emplace_back(v, v, mass[v]);
  for (const auto& [a, b, weight] : graph.edges) {
    const double stiffness = length_m * length_m * weight;
    entries.emplace_back(a, a, stiffness);
    entries.emplace_back(b, b, stiffness);
    entries.emplace_back(std::max(a, b), std::min(a, b), -stiffness);
  }
  Eigen::SparseMatrix<double> matrix(count, count);
  matrix.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factor(matrix);

  // Eigen solves one coordinate at a time. Three at once read the factor a third as often.
  const auto& lower = factor.matrixL().nestedExpression();
  place_.assign(factor.permutationP().indices().begin(), factor.permutationP().indices().end());
  first_.assign(lower.outerIndexPtr(), lower.outerIndexPtr() + count + 1);
  rows_.assign(lower.innerIndexPtr(), lower.innerIndexPtr() + first_.back());
  values_.assign(lower.valuePtr(), lower.valuePtr() + first_.back());
  const Eigen::VectorXd diagonal = factor.vectorD();
  diagonal_.assign(diagonal.begin(), diagonal.end());
}

void Diffusion::solve(Field& field) const {
  const int count = std::ssize(field);
  Field x(count);
  for (int v = 0; v < count; ++v) x[place_[v]] = field[v];
  for (int column = 0; column < count; ++column) {
    const glm::dvec3 known = x[column];
    for (int i = first_[column]; i < first_[column + 1]; ++i) x[rows_[i]] -= values_[i] * known;
  }
  for (int column = count - 1; column >= 0; --column) {
    glm::dvec3 sum = x[column] / diagonal_[column];
    for (int i = first_[column]; i < first_[column + 1]; ++i) sum -= values_[i] * x[rows_[i]];
    x[column] = sum;
  }
  for (int v = 0; v < count; ++v) field[v] = x[place_[v]];
}

std::vector<Vec3> blurred(const SurfaceGraph& graph, std::span<const Vec3> field, float length_m) {
  Field x(field.size());
  for (std::size_t v = 0; v < x.size(); ++v) x[v] = graph.areas[v] * glm::dvec3(field[v]);
  Diffusion(graph, graph.areas, length_m).solve(x);
  return {x.begin(), x.end()};
}

}  // namespace ossa::morphing
