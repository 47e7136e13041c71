#include "ossa/body/morph/articulate.h"

#include <Eigen/Cholesky>

#include "ossa/body/morph/first_guess.h"

// Each segment has an affine map of its own, so every round is one small linear least-squares
// problem: embedded deformation (Sumner, Schmid and Pauly 2007) with bones for nodes.

namespace ossa::morphing {
namespace {

constexpr int rounds = 14;
constexpr float settled_m = 1e-4f;
/// Enough for a cartoon's belly.
constexpr float first_reach_m = 0.6f;
constexpr float last_reach_m = 0.15f;

// Weights beside that of the surface, which is 1 for each square metre.
/// Keeps a segment near the proportions of the first guess. It starts stiffer by `first_stiffness`.
constexpr float proportion_weight = 0.01f;
constexpr float first_stiffness = 20;
constexpr float joint_weight = 0.2f;
/// Neighbours in the trunk are alike; unlike limbs they have no shape of their own to go by.
constexpr float trunk_weight = 0.05f;
constexpr float design_joint_weight = 0.002f;

/// A bone's length is held more loosely than its girth, since only its ends tell of it.
constexpr float length_share = 0.2f;

/// From a point's offset from its segment's pivot, with a 1, to the stage.
using Affine = glm::mat4x3;

/// The normal equations in every segment's twelve numbers.
class Equations {
 public:
  struct Term {
    int segment = 0;
    Vec4 factors;
  };

  explicit Equations(int segments)
      : matrix_(Eigen::MatrixXd::Zero(12 * segments, 12 * segments)),
        right_(Eigen::VectorXd::Zero(12 * segments)) {}

  /// Adds p.(stiffness p) - 2 p.force, where p is the sum of each term's map times its factors.
  void add(std::span<const Term> terms, const Mat3& stiffness, Vec3 force) {
    for (const Term& a : terms) {
      for (int i = 0; i < 12; ++i) {
        const int column = 12 * a.segment + i;
        right_(column) += static_cast<double>(a.factors[i / 3]) * force[i % 3];
        const glm::dvec3 pull =
            static_cast<double>(a.factors[i / 3]) * glm::dvec3(stiffness[i % 3]);
        for (const Term& b : terms) {
          if (b.segment < a.segment) continue;
          double* entry = &matrix_(12 * b.segment, column);
          for (int j = 0; j < 12; ++j) entry[j] += b.factors[j / 3] * pull[j % 3];
        }
      }
    }
  }

  void add(std::initializer_list<Term> terms, float weight, Vec3 wanted) {
    add(std::span(terms), Mat3(weight), weight * wanted);
  }

  std::vector<Affine> solve() const {
    const Eigen::VectorXd x = matrix_.llt().solve(right_);
    std::vector<Affine> maps(x.size() / 12);
    for (int i = 0; i < x.size(); ++i) maps[i / 12][i % 12 / 3][i % 3] = x(i);
    return maps;
  }

 private:
  Eigen::MatrixXd matrix_;  ///< Its lower triangle.
  Eigen::VectorXd right_;
};

/// How much skin a segment has, and how far that spreads.
struct Extent {
  float area = 1e-5f;
  float radius = 0;  ///< The root mean square of the distance from the bone, or from the pivot.
  Vec3 bone{0};
};

std::vector<Extent> segment_extents(const MorphBase& base) {
  std::vector<Extent> extents(base.segments.size());
  for (int s = 0; s < std::ssize(extents); ++s) {
    if (const int end = base.segments[s].end; end != none) {
      extents[s].bone = base.pivot(end) - base.pivot(s);
    }
  }
  for (std::size_t v = 0; v < base.weights.size(); ++v) {
    for (const auto [s, weight] : base.weights[v]) {
      const Vec3 off = reject(base.mesh.positions[v] - base.pivot(s), unit(extents[s].bone));
      extents[s].area += weight * base.moving.areas[v];
      extents[s].radius += weight * base.moving.areas[v] * dot(off, off);
    }
  }
  for (Extent& it : extents) it.radius = std::max(std::sqrt(it.radius / it.area), 0.01f);
  return extents;
}

std::vector<Vec3> deformed(const MorphBase& base, std::span<const Affine> maps) {
  std::vector<Vec3> positions(base.weights.size());
  for (std::size_t v = 0; v < positions.size(); ++v) {
    for (const auto [s, weight] : base.weights[v]) {
      positions[v] += weight * (maps[s] * Vec4(base.mesh.positions[v] - base.pivot(s), 1));
    }
  }
  return positions;
}

void add_surface(Equations& equations, const MorphBase& base, std::span<const Vec3> positions,
                 std::span<const Pull> pulls) {
  std::vector<Equations::Term> terms;
  for (std::size_t v = 0; v < pulls.size(); ++v) {
    if (pulls[v].stiffness[0][0] == 0) continue;
    terms.clear();
    for (const auto [s, weight] : base.weights[v]) {
      terms.push_back({s, weight * Vec4(base.mesh.positions[v] - base.pivot(s), 1)});
    }
    equations.add(terms, pulls[v].stiffness, pulls[v].force + pulls[v].stiffness * positions[v]);
  }
}

/// A limb's bone may swing freely, but is nearly round and so keeps the roll that was guessed.
void add_proportions(Equations& equations, int s, const Extent& extent, const SegmentGuess& guess,
                     const Affine& map, float weight) {
  const Mat3 linear(map);
  const Quat turn = extent.bone == Vec3(0)
                        ? nearest_rotation(linear)
                        : turn_between(guess.turn * extent.bone, linear * extent.bone) * guess.turn;
  const auto hold = [&](Vec3 arm) {
    equations.add({{s, Vec4(arm, 0)}}, weight * extent.area, turn * (guess.stretch * arm));
  };
  for (const Vec3 axis : {axis_x, axis_y, axis_z}) hold(extent.radius * axis);
  hold(length_share * extent.bone);
}

void add_joint(Equations& equations, const MorphBase& base, int s,
               std::span<const Extent> extents) {
  const int parent = base.segments[s].parent;
  const float area = std::min(extents[s].area, extents[parent].area) + 0.002f;
  equations.add({{s, Vec4(0, 0, 0, 1)}, {parent, -Vec4(base.pivot(s) - base.pivot(parent), 1)}},
                joint_weight * area, Vec3(0));
  if (!is_trunk(base.segments[s].role) && base.segments[s].role != Role::neck) return;
  for (const Vec3 axis : {axis_x, axis_y, axis_z}) {
    const Vec4 arm(extents[parent].radius * axis, 0);
    equations.add({{s, arm}, {parent, -arm}}, trunk_weight * area, Vec3(0));
  }
}

}  // namespace

std::vector<Vec3> articulate(const MorphBase& base, const Design& design, const OuterSkin& target) {
  const std::vector<SegmentGuess> guesses = first_guess(base, design);
  const std::vector<Extent> extents = segment_extents(base);
  std::vector<Affine> maps;
  for (const SegmentGuess& guess : guesses) {
    maps.emplace_back(mat3_cast(guess.turn) * guess.stretch)[3] = guess.pivot;
  }
  std::vector<Vec3> positions = deformed(base, maps);
  for (int round = 0; round < rounds; ++round) {
    const float eased = std::min(2.0f * round / rounds, 1.0f);
    const float reach = std::lerp(first_reach_m, last_reach_m, eased);
    Equations equations(std::ssize(maps));
    add_surface(equations, base, positions,
                find_pulls(base.moving, positions, {}, target, {reach, 3000}));
    for (int s = 0; s < std::ssize(maps); ++s) {
      const Role role = base.segments[s].role;
      add_proportions(equations, s, extents[s], guesses[s], maps[s],
                      proportion_weight * std::pow(first_stiffness, 1 - eased));
      if (s > 0) add_joint(equations, base, s, extents);
      const bool marked = is_limb_joint(role) || is_finger(role);
      equations.add({{s, Vec4(0, 0, 0, 1)}}, design_joint_weight * extents[s].area,
                    marked ? guesses[s].pivot : maps[s][3]);
    }
    maps = equations.solve();
    const std::vector<Vec3> last = std::exchange(positions, deformed(base, maps));
    if (eased == 1 && mean_distance(last, positions) < settled_m) break;
  }
  return positions;
}

}  // namespace ossa::morphing
