#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "ossa/gear/fix/lattice.h"
#include "ossa/gear/fix/survey.h"

namespace ossa::clipping {

/// An item's welded vertices as it stands on one shape.
struct Draft {
  std::span<const Vec3> positions;
  std::span<const Weights> weights;
};

/// A point of the item that is inside what it should cover, or too near, on one frame.
struct Touch {
  Triangle corners{};
  Vec3 shares;
  Vec3 normal;          ///< Of what is under it.
  float lacking_m = 0;  ///< Along that, to be clear by the margin.
  bool is_standing = false;
  const Weights* under = nullptr;  ///< The weights of what is under it.
  std::span<const Mat4> moves;     ///< Of each node, from the standing pose to this frame.
};

struct Rehearsal {
  float score = 0;  ///< The sum of the frames' squared percents, which the worst rule.
  std::vector<Demand> demands;
};

/// What a solver wants done about a touch, if anything. It is called from any thread.
using DemandOf = std::function<std::optional<Demand>(const Touch&)>;

/// Tries a draft on a survey's hard frames without storing it in the scene, which holds `stored`.
/// Only skin that has come through somewhere asks for the margin: cloth that hugs without fault is
/// left to hug.
Rehearsal rehearse(const Outfit& outfit, const Survey& survey, Draft stored, Draft draft,
                   float margin_m, const DemandOf& demand_of);

/// Where linear skinning takes a standing point.
inline Vec3 carried(std::span<const Mat4> moves, const Weights& weights, Vec3 point) {
  Vec3 sum(0);
  for (const auto [joint, weight] : weights) sum += weight * transform_point(moves[joint], point);
  return sum;
}

}  // namespace ossa::clipping
