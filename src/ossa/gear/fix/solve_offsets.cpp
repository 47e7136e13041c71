#include "ossa/gear/fix/solve.h"

namespace ossa::clipping {
namespace {

constexpr int rounds = 4;
constexpr float reach_m = 0.02f;
constexpr float furthest_push_m = 0.02f;
constexpr float least_offset_m = 1e-4f;
/// A joint that is scaled to nothing moves no cloth.
constexpr float least_lift = 0.1f;

Vec3 offset_at(const Change& change, std::size_t handle) {
  const std::span<const float> value = change.of(handle);
  return {value[0], value[1], value[2]};
}

/// The direction, in the standing pose, that skinning turns into the touch's normal.
Vec3 lift_direction(const Touch& touch, std::span<const Weights> weights) {
  Vec3 sum(0);
  for (const auto [joint, weight] : blend(weights, touch.corners, touch.shares)) {
    sum += weight * (touch.normal * Mat3(touch.moves[joint]));
  }
  return sum;
}

}  // namespace

std::vector<Vec3> solve_offsets(const Fitting& fitting, const Survey& survey, Draft stored,
                                std::span<const Weights> weights, std::span<const Vec3> original) {
  const float size = fitting.outfit.size();
  const bool is_rigid = fitting.lattice.spacing.size() == 1;
  Change change(fitting.lattice, 3);
  std::vector<Vec3> positions(stored.positions.begin(), stored.positions.end());
  const auto demand_of = [&](const Touch& touch) -> std::optional<Demand> {
    const Vec3 lift = lift_direction(touch, weights);
    const Vec3 moved = blend(positions, touch.corners, touch.shares) -
                       blend(original, touch.corners, touch.shares);
    if (!(length(lift) > least_lift)) return std::nullopt;
    const Vec3 step = lift / dot(lift, lift);
    // A rigid item that stood clear of every pose would float in most.
    const bool is_too_far =
        is_rigid || length(moved + touch.lacking_m * step) > furthest_push_m * size;
    if (is_too_far && !touch.is_standing) return std::nullopt;
    Demand demand = demand_at(fitting.lattice, touch);
    for (int axis = 0; axis < 3; ++axis) demand.terms.push_back({axis, lift[axis], step[axis]});
    demand.least_m = lift_of(demand, change) + touch.lacking_m;
    demand.is_standing = touch.is_standing;
    return demand;
  };

  std::vector<Vec3> best = positions;
  float best_score = infinity;
  float most = furthest_push_m * size;
  std::vector<Demand> demands;
  for (int round = 0;; ++round) {
    const Rehearsal tried =
        rehearse(fitting.outfit, survey, stored, {positions, weights}, fitting.margin_m, demand_of);
    if (tried.score <= best_score) std::tie(best, best_score) = std::pair(positions, tried.score);
    if (round == rounds || tried.demands.empty()) return best;

    for (const Demand& it : tried.demands) most = std::max(most, it.is_standing ? it.least_m : 0);
    demands.insert(demands.end(), tried.demands.begin(), tried.demands.end());
    relax(fitting.lattice, demands, reach_m * size, most, change);
    const Change offsets = polished(fitting.lattice, reach_m * size, change);
    for (std::size_t v = 0; v < positions.size(); ++v) {
      const Vec3 offset = offset_at(offsets, fitting.lattice.handles[v]);
      positions[v] =
          stored.positions[v] + ease(0, 2 * least_offset_m * size, length(offset)) * offset;
      // Passes must not add up to more than one of them may do.
      const float furthest = std::max(most, distance(stored.positions[v], original[v]));
      const Vec3 total = positions[v] - original[v];
      if (length(total) > furthest) positions[v] = original[v] + furthest * unit(total);
    }
  }
}

}  // namespace ossa::clipping
