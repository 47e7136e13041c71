#pragma once

#include <span>
#include <vector>

#include "ossa/geometry/weld.h"

namespace ossa::morphing {

/// One vector a vertex. Doubles, because a fourth derivative over millimetre edges drowns in
/// floats.
using Field = std::vector<glm::dvec3>;

/// A surface as smoothing sees it. Weights follow from lengths and areas, so that a field spreads
/// equally far over fine and coarse mesh, and only along the surface.
struct SurfaceGraph {
  struct Edge {
    VertexIndex a = 0;
    VertexIndex b = 0;
    double weight = 0;
  };

  std::vector<Edge> edges;
  std::vector<double> areas;  ///< Of each vertex; never zero.
};

/// Cotangent weights (Pinkall and Polthier 1993). Each shell is also tied to the larger ones where
/// it comes within `tie_reach_m` of them, or else where it comes nearest.
SurfaceGraph surface_graph(const WeldedMesh& mesh, float tie_reach_m);

/// Sets `out` to the graph's Laplacian of `field`, which is positive semi-definite.
void apply_laplacian(const SurfaceGraph& graph, const Field& field, Field& out);

/// Solves (mass + length^2 Laplacian) x = b for any number of b, by one sparse factorisation.
class Diffusion {
 public:
  Diffusion(const SurfaceGraph& graph, std::span<const double> mass, double length_m);

  /// Replaces b with x.
  void solve(Field& field) const;

 private:
  std::vector<int> place_;  ///< Of each vertex in the order of elimination.
  // The strictly lower triangle of L in L D L^T, column after column, and D.
  std::vector<int> first_;
  std::vector<int> rows_;
  std::vector<double> values_;
  std::vector<double> diagonal_;
};

/// The field blurred over about `length_m` along the surface.
std::vector<Vec3> blurred(const SurfaceGraph& graph, std::span<const Vec3> field, float length_m);

}  // namespace ossa::morphing
