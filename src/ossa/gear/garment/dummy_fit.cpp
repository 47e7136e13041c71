#include "ossa/gear/garment/dummy_fit.h"

#include <Eigen/Cholesky>

namespace ossa::tailoring {
namespace {

constexpr float reach_m = 0.16f;
constexpr float gap_pull = 0.25f;  ///< Beside a dent's 1.
/// Cloth strays by about this much from its resting gap, in patches of about this area.
constexpr float gap_spread_m = 0.008f;
constexpr float patch_m2 = 0.004f;

// How much people differ, as standard deviations of logarithms.
constexpr float size_spread = 0.15f;
constexpr float length_spread = 0.04f;
constexpr float girth_spread = 0.08f;
constexpr float neighbour_spread = 0.06f;
constexpr float flatness_spread = 0.06f;
constexpr float twin_spread = 0.01f;
constexpr float shift_spread_m = 0.1f;
constexpr float roll_spread_rad = radians(8);
constexpr float twin_spread_rad = radians(1.5f);

/// How far a modelling pose bends a bone from its parent, beyond what was expected.
float bend_spread_rad(Role role) {
  switch (on(Side::left, role)) {
    case Role::left_upper_arm:
    case Role::left_lower_arm:
      return radians(15);
    case Role::left_hand:
    case Role::left_foot:
      return radians(8);
    case Role::left_upper_leg:
    case Role::left_lower_leg:
      return radians(6);
    default:
      return radians(3);
  }
}

// The unknowns: the shift, the shared size, and then each bone's turn and scales.
constexpr int size_column = 3;
constexpr int turn_column(int bone) { return 4 + 6 * bone; }
constexpr int scale_column(int bone) { return turn_column(bone) + 3; }

class Equations {
 public:
  struct Term {
    int column = 0;
    float factor = 0;
  };

  explicit Equations(int unknowns)
      : matrix_(Eigen::MatrixXd::Zero(unknowns, unknowns)),
        right_(Eigen::VectorXd::Zero(unknowns)) {}

  /// Asks that the terms' sum be `wanted`.
  void add(std::span<const Term> terms, float wanted, float weight) {
    for (const Term& a : terms) {
      const double pull = static_cast<double>(weight) * a.factor;
      right_(a.column) += pull * wanted;
      for (const Term& b : terms) matrix_(b.column, a.column) += pull * b.factor;
    }
    energy_ += weight * square(wanted);
  }

  /// Asks that a quantity which is now `value`, and changes by the terms, be near zero.
  void hold(std::initializer_list<Term> terms, float value, float spread) {
    add(std::span(terms), -value, 1 / square(spread));
  }

  /// The same for the difference of two bones' turns, along one direction each.
  void hold_turns(int a, Vec3 on_a, int b, Vec3 on_b, float value, float spread) {
    std::vector<Term> terms;
    for (int k = 0; k < 3; ++k) {
      terms.push_back({turn_column(a) + k, on_a[k]});
      if (b != none) terms.push_back({turn_column(b) + k, -on_b[k]});
    }
    add(terms, -value, 1 / square(spread));
  }

  float energy() const { return energy_; }
  Eigen::VectorXf solve() const { return matrix_.llt().solve(right_).cast<float>(); }

 private:
  Eigen::MatrixXd matrix_;
  Eigen::VectorXd right_;
  float energy_ = 0;
};

void hold_turn(Equations& equations, const Skeleton& skeleton, const DummyPose& pose,
               const DummyPose& expected, int b) {
  const Bone& bone = skeleton.bones[b];
  const auto change = [&](int i) {
    return i == none ? Vec3(0) : to_rotation_vector(pose.turns[i] * conjugate(expected.turns[i]));
  };
  // A foot stays flat on the floor, whatever the shin does.
  const int parent = on(Side::left, bone.role) == Role::left_foot ? none : bone.parent;
  const float bend = bend_spread_rad(bone.role);
  for (int k = 0; k < 3; ++k) {
    const Vec3 axis = pose.turns[b] * bone.axes[k];
    equations.hold_turns(b, axis, parent, axis, dot(change(b) - change(parent), axis),
                         k == 0 ? std::min(bend, roll_spread_rad) : bend);
    const Vec3 own = Mat3(1)[k];
    const Vec3 mirrored = k == 0 ? own : -own;
    if (bone.twin != none || (!side_of(bone.role) && k > 0)) {
      equations.hold_turns(b, own, bone.twin, mirrored,
                           dot(change(b), own) - dot(change(bone.twin), mirrored), twin_spread_rad);
    }
  }
}

void hold_scales(Equations& equations, const Bone& bone, const DummyPose& pose,
                 const DummyPose& expected, int b) {
  const auto change = [&](int i) { return pose.log_scales[i] - expected.log_scales[i]; };
  const int own = scale_column(b);
  for (int k = 0; k < 3; ++k) {
    equations.hold({{own + k, 1}, {size_column, -1}}, change(b)[k] - pose.log_size,
                   k == 0 ? length_spread : girth_spread);
    for (const auto [other, spread] :
         {std::pair(bone.parent, neighbour_spread), std::pair(bone.twin, twin_spread)}) {
      if (other == none) continue;
      equations.hold({{own + k, 1}, {scale_column(other) + k, -1}}, change(b)[k] - change(other)[k],
                     spread);
    }
  }
  equations.hold({{own + 1, 1}, {own + 2, -1}}, change(b).y - change(b).z, flatness_spread);
}

Equations expectations(const Skeleton& skeleton, const DummyPose& pose, const DummyPose& expected) {
  Equations equations(turn_column(std::ssize(skeleton.bones)));
  for (int k = 0; k < 3; ++k) {
    equations.hold({{k, 1}}, pose.shift[k] - expected.shift[k], shift_spread_m);
  }
  equations.hold({{size_column, 1}}, pose.log_size, size_spread);
  for (int b = 0; b < std::ssize(skeleton.bones); ++b) {
    hold_turn(equations, skeleton, pose, expected, b);
    hold_scales(equations, skeleton.bones[b], pose, expected, b);
  }
  return equations;
}

/// How far each unknown moves the matched surfel along the match's way.
std::vector<Equations::Term> terms_of(const Dummy& dummy, const DummyPose& pose,
                                      std::span<const BoneMap> maps, const SurfelMatch& match) {
  const std::vector<Bone>& bones = dummy.skeleton.bones;
  // Each bone carries the point on a lever: to the point itself, or to the next joint on the way.
  std::vector<Vec3> levers(bones.size());
  for (const auto [own, weight] : dummy.weights[match.surfel]) {
    Vec3 end = dummy.surfels[match.surfel].position;
    for (int b = own; b != none; b = bones[b].parent) {
      levers[b] += weight * (end - bones[b].pivot);
      end = bones[b].pivot;
    }
  }
  std::vector<Equations::Term> terms{{0, match.way.x}, {1, match.way.y}, {2, match.way.z}};
  for (int b = 0; b < std::ssize(bones); ++b) {
    if (levers[b] == Vec3(0)) continue;
    const Vec3 lever = maps[b].linear * levers[b];
    const Vec3 torque = cross(lever, match.way);
    for (int k = 0; k < 3; ++k) {
      const Vec3 axis = pose.turns[b] * bones[b].axes[k];
      terms.push_back({turn_column(b) + k, torque[k]});
      terms.push_back({scale_column(b) + k, dot(lever, axis) * dot(match.way, axis)});
    }
  }
  return terms;
}

void advance(DummyPose& pose, const Eigen::VectorXf& step) {
  if (!step.allFinite()) return;
  const auto three = [&](int column) {
    return Vec3(step(column), step(column + 1), step(column + 2));
  };
  pose.shift += three(0);
  pose.log_size += step(size_column);
  for (int b = 0; b < std::ssize(pose.turns); ++b) {
    pose.turns[b] = normalize(from_rotation_vector(three(turn_column(b))) * pose.turns[b]);
    pose.log_scales[b] += three(scale_column(b));
  }
}

}  // namespace

float pull_of(const SurfelMatch& match, float tolerance) {
  const float excess = (match.gap - resting_gap_m) / tolerance;
  const float pull =
      excess < 0 ? 1 / (1 + square(excess / 2)) : gap_pull * match.snugness / (1 + square(excess));
  return pull * ease(0, 0.8f, match.agreement);
}

float misfit(const GarmentSamples& samples, const SurfelTree& skin) {
  constexpr float worst = 3;
  const float tolerance = 0.015f * std::sqrt(samples.area);
  float sum = 0;
  for (const Surfel& sample : samples.surfels) {
    const auto match = skin.match(sample, reach_m);
    if (!match) {
      sum += worst + 1;
      continue;
    }
    const float excess = (match->gap - resting_gap_m) / tolerance;
    sum += std::min(std::log1p(square(excess < 0 ? 2 * excess : excess)), worst) +
           std::min(2 * (1 - match->agreement), 1.0f);
  }
  return sum / samples.surfels.size();
}

DummyFit fit_dummy(const Dummy& dummy, const GarmentSamples& samples, const DummyPose& expected,
                   DummyPose start, const DummyFitOptions& options) {
  DummyPose pose = std::move(start);
  const float patches = std::max(samples.area / patch_m2, 60.0f);
  const auto skin_now = [&] {
    return SurfelTree(posed_surfels(dummy, pose, options.surfels), dummy.area);
  };
  for (int round = 0; round < options.rounds; ++round) {
    const float eased = std::min(1.5f * round / options.rounds, 1.0f);
    const float widening =
        std::pow(options.first_tolerance_m / options.last_tolerance_m, 1 - eased);
    const float weight = patches / samples.surfels.size() / square(gap_spread_m * widening);
    const SurfelTree skin = skin_now();
    const std::vector<BoneMap> maps = bone_maps(dummy.skeleton, pose);
    Equations equations = expectations(dummy.skeleton, pose, expected);
    for (const Surfel& sample : samples.surfels) {
      const auto match = skin.match(sample, reach_m);
      if (!match || match->agreement <= 0) continue;
      equations.add(terms_of(dummy, pose, maps, *match), match->gap - resting_gap_m,
                    weight * pull_of(*match, options.last_tolerance_m * widening));
    }
    advance(pose, equations.solve());
  }
  const float strain = expectations(dummy.skeleton, pose, expected).energy() / patches;
  return {pose, misfit(samples, skin_now()) + strain};
}

}  // namespace ossa::tailoring
