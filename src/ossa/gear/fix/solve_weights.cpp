#include <numeric>

#include "ossa/base/parallel.h"
#include "ossa/gear/fix/solve.h"

namespace ossa::clipping {
namespace {

constexpr int rounds = 5;
/// Further, and a change spills onto tight cloth nearby, which then clips in its turn.
constexpr float reach_m = 0.025f;
/// Skin that comes through by less is left to an offset, which changes nothing else.
constexpr float shallow_m = 0.005f;
/// The weights are at fault if those of the flesh would lift the cloth by this share of its lack.
constexpr float least_blame = 0.5f;
constexpr float least_change = 0.01f;
constexpr float whole_change = std::numbers::sqrt2_v<float>;  ///< From one joint to another.

/// The joints of the item and of all that comes through it, ascending: a Change's columns.
std::vector<NodeIndex> joints_in_play(const Outfit& outfit, std::span<const Survey> surveys,
                                      std::span<const Weights> own) {
  std::vector<bool> plays(outfit.regions.size());
  const auto add = [&](const Weights& weights) {
    for (const JointWeight& it : weights) plays[it.joint] = true;
  };
  std::ranges::for_each(own, add);
  for (const Survey& survey : surveys) {
    for (const Overlap& overlap : survey.overlaps) {
      for (const UnderVertex& it : overlap.under)
        add(outfit.layers[overlap.inner].weights[it.vertex]);
    }
  }
  std::vector<NodeIndex> joints;
  for (NodeIndex n = 0; n < std::ssize(plays); ++n) {
    if (plays[n]) joints.push_back(n);
  }
  return joints;
}

/// Four influences. All give up as much as the fifth has, so that none leaves with a step.
Weights changed(Weights weights, std::span<const NodeIndex> joints, std::span<const float> change) {
  float amount = 0;
  for (const float x : change) amount += std::abs(x);
  if (amount < least_change) return weights;
  Weights all;
  for (std::size_t j = 0; j < joints.size(); ++j) {
    const float weight = weight_of(weights, joints[j]) + change[j];
    if (weight > 0) all.push_back({joints[j], weight});
  }
  keep_heaviest(all, usual_influences + 1);
  if (std::ssize(all) > usual_influences) {
    const float fifth = all.back().weight;
    for (JointWeight& it : all) it.weight -= fifth;
    keep_heaviest(all);
  }
  return all.empty() ? weights : all;
}

class WeightSolver {
 public:
  WeightSolver(const Fitting& fitting, std::span<const Survey> surveys,
               std::span<const Draft> stored)
      : weights(stored.front().weights.begin(), stored.front().weights.end()),
        fitting_(fitting),
        surveys_(surveys),
        stored_(stored),
        joints_(joints_in_play(fitting.outfit, surveys, weights)),
        change_(fitting.lattice, joints_.size()) {}

  Rehearsal rehearse_all() const {
    std::vector<Rehearsal> each(surveys_.size());
    parallel_for(each.size(), [&](std::size_t s) {
      each[s] = rehearse(fitting_.outfit, surveys_[s], stored_[s], {stored_[s].positions, weights},
                         fitting_.margin_m, [&](const Touch& touch) {
                           return demand_of(touch, stored_[s].positions);
                         });
    });
    Rehearsal all;
    for (Rehearsal& it : each) {
      all.score += it.score;
      std::ranges::move(it.demands, std::back_inserter(all.demands));
    }
    return all;
  }

  void meet(std::vector<Demand> more) {
    std::ranges::move(more, std::back_inserter(demands_));
    const float reach = reach_m * fitting_.outfit.size();
    relax(fitting_.lattice, demands_, reach, whole_change, change_);
    const Change even = polished(fitting_.lattice, reach, change_);
    for (std::size_t v = 0; v < weights.size(); ++v) {
      weights[v] =
          changed(stored_.front().weights[v], joints_, even.of(fitting_.lattice.handles[v]));
    }
  }

  std::vector<Weights> weights;

 private:
  std::optional<Demand> demand_of(const Touch& touch, std::span<const Vec3> positions) const {
    if (touch.is_standing) return std::nullopt;
    if (touch.lacking_m < fitting_.margin_m + shallow_m * fitting_.outfit.size())
      return std::nullopt;
    const Vec3 point = blend(positions, touch.corners, touch.shares);
    const Weights own = blend(std::span(weights), touch.corners, touch.shares);
    const Vec3 posed = carried(touch.moves, own, point);
    const float blame_m = dot(touch.normal, carried(touch.moves, *touch.under, point) - posed);
    if (!(blame_m > least_blame * touch.lacking_m)) return std::nullopt;

    Weights both = own;
    add_weights(both, *touch.under);
    Demand demand = demand_at(fitting_.lattice, touch);
    for (const JointWeight& it : both) {
      demand.terms.push_back(
          {static_cast<int>(std::ranges::lower_bound(joints_, it.joint) - joints_.begin()),
           dot(touch.normal, transform_point(touch.moves[it.joint], point) - posed),
           (weight_of(*touch.under, it.joint) - weight_of(own, it.joint)) / blame_m});
    }
    demand.least_m = lift_of(demand, change_) + std::min(touch.lacking_m, blame_m);
    return demand;
  }

  const Fitting& fitting_;
  std::span<const Survey> surveys_;
  std::span<const Draft> stored_;
  std::vector<NodeIndex> joints_;
  Change change_;
  std::vector<Demand> demands_;
};

}  // namespace

std::vector<Weights> solve_weights(const Fitting& fitting, std::span<const Survey> surveys,
                                   std::span<const Draft> stored) {
  WeightSolver solver(fitting, surveys, stored);
  std::vector<Weights> best;
  float best_score = infinity;
  for (int round = 0;; ++round) {
    Rehearsal tried = solver.rehearse_all();
    if (tried.score < best_score)
      std::tie(best, best_score) = std::pair(solver.weights, tried.score);
    if (round == rounds || tried.demands.empty()) return best;
    solver.meet(std::move(tried.demands));
  }
}

}  // namespace ossa::clipping
