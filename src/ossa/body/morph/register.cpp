#include "ossa/body/morph/register.h"

#include "ossa/body/morph/folds.h"

// Non-rigid iterative closest points with falling stiffness (Amberg, Romdhani and Vetter 2007).
// Each round finds the movement d that minimises
//
//     pulls + length^4 |Laplacian d|^2 + tension length^2 |gradient d|^2.
//
// The whole movement is kept smooth, and not each step. So however many rounds there are, narrow
// detail stays out, and of all the ways to lie on the target the smoothest is taken.

namespace ossa {
namespace morphing {
namespace {

/// A level's radius over its `length`: ripples whose crests are a radius apart keep a fortieth of
/// their height, and those three radii apart more than half.
constexpr double radius_per_length = 2.5;
/// Bending alone lets a surface without features stretch for free.
constexpr double tension = 0.05;
constexpr int rounds_per_level = 4;
constexpr float settled_m = 1e-4f;
constexpr int solver_steps = 20;
// The share of a vertex's area that the preconditioner takes for its pull. A pull acts along one
// axis of three.
constexpr double pulled_share = 0.25;
constexpr double unpulled_share = 0.01;

double dot(const Field& a, const Field& b) {
  double sum = 0;
  for (std::size_t v = 0; v < a.size(); ++v) sum += glm::dot(a[v], b[v]);
  return sum;
}

std::vector<double> pulled_mass(const MovingMesh& moving, std::span<const float> trust) {
  std::vector<double> mass = moving.graph.areas;
  for (std::size_t v = 0; v < mass.size(); ++v) {
    const bool pulled = moving.areas[v] > 0 && (trust.empty() || trust[v] > 0);
    mass[v] *= pulled ? pulled_share : unpulled_share;
  }
  return mass;
}

/// One stiffness, with the means to solve for it.
class Level {
 public:
  Level(const SurfaceGraph& graph, std::span<const double> mass, double length_m)
      : graph_(graph), squared_(length_m * length_m), diffusion_(graph, mass, length_m) {}

  /// Brings `movement` nearer the minimum by preconditioned conjugate gradients.
  void relax(std::span<const Pull> pulls, Field& movement) const {
    Field residual = resistance(movement);
    for (std::size_t v = 0; v < residual.size(); ++v) {
      residual[v] = glm::dvec3(pulls[v].force) - residual[v];
    }
    Field direction(movement.size());
    double last = 1;
    for (int step = 0; step < solver_steps; ++step) {
      const Field guess = precondition(residual);
      const double agreement = dot(residual, guess);
      if (!(agreement > 1e-20)) return;
      for (std::size_t v = 0; v < guess.size(); ++v) {
        direction[v] = guess[v] + agreement / last * direction[v];
      }
      last = agreement;
      Field response = resistance(direction);
      for (std::size_t v = 0; v < response.size(); ++v) {
        response[v] += glm::dmat3(pulls[v].stiffness) * direction[v];
      }
      const double stride = agreement / dot(direction, response);
      if (!std::isfinite(stride)) return;
      for (std::size_t v = 0; v < movement.size(); ++v) {
        movement[v] += stride * direction[v];
        residual[v] -= stride * response[v];
      }
    }
  }

 private:
  /// The force with which the surface resists a movement.
  Field resistance(const Field& movement) const {
    Field bent;
    apply_laplacian(graph_, movement, bent);
    for (std::size_t v = 0; v < bent.size(); ++v) {
      bent[v] = squared_ * (squared_ / graph_.areas[v] * bent[v] + tension * movement[v]);
    }
    Field force;
    apply_laplacian(graph_, bent, force);
    return force;
  }

  /// Two diffusions are nearly the inverse of the whole system, and far cheaper to factorise.
  Field precondition(Field field) const {
    diffusion_.solve(field);
    for (std::size_t v = 0; v < field.size(); ++v) field[v] *= graph_.areas[v];
    diffusion_.solve(field);
    return field;
  }

  const SurfaceGraph& graph_;
  double squared_;
  Diffusion diffusion_;
};

/// From coarse to fine in steps of a half at most.
std::vector<float> level_radii(const RegisterOptions& options) {
  const float ratio = std::max(options.coarse_m / options.fine_m, 1.0f);
  const int steps = std::ceil(std::log2(ratio) - 0.01f);
  std::vector<float> radii;
  for (int level = steps; level > 0; --level) {
    radii.push_back(options.fine_m * std::pow(ratio, static_cast<float>(level) / steps));
  }
  radii.push_back(options.fine_m);
  return radii;
}

MatchOptions matching_for(float radius_m) {
  constexpr float skin_m2 = 2;  // Of an adult.
  const float samples = 2 * skin_m2 / square(radius_m);
  return {.reach_m = 2 * radius_m,
          .samples = static_cast<int>(std::clamp(samples, 4000.0f, 40000.0f))};
}

}  // namespace

std::vector<Vec3> register_from(const MovingMesh& moving, std::span<const Vec3> start,
                                std::span<const float> trust, const OuterSkin& target,
                                const RegisterOptions& options) {
  const std::vector<double> mass = pulled_mass(moving, trust);
  std::vector<Vec3> positions(start.begin(), start.end());
  Field movement(start.size());
  for (const float radius : level_radii(options)) {
    const Level level(moving.graph, mass, radius / radius_per_length);
    for (int round = 0; round < rounds_per_level; ++round) {
      const std::vector<Vec3> last = positions;
      level.relax(find_pulls(moving, positions, trust, target, matching_for(radius)), movement);
      for (std::size_t v = 0; v < start.size(); ++v) positions[v] = start[v] + Vec3(movement[v]);
      if (mean_distance(last, positions) < settled_m) break;
    }
  }
  return positions;
}

}  // namespace morphing

std::vector<Vec3> register_surface(const WeldedMesh& moving, const WeldedMesh& target,
                                   const RegisterOptions& options) {
  const morphing::MovingMesh prepared = morphing::moving_mesh(moving);
  const morphing::OuterSkin skin(target.positions, morphing::outer_triangles(target));
  std::vector<Vec3> moved = morphing::register_from(prepared, moving.positions, {}, skin, options);
  morphing::mend_folds(moving, moved);
  return moved;
}

}  // namespace ossa
