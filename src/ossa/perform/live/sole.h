#pragma once

#include <vector>

#include "ossa/motion/probes.h"
#include "ossa/runtime/run_plan.h"

namespace ossa::perform {

/// The turns that move the skin of a foot, as in a RetargetPlan.
struct SoleTurns {
  Quat shin;
  Quat foot;
  Quat toes;
};

inline PlanIndex shin_of(const PlanLimb& leg) { return leg.lower != none ? leg.lower : leg.upper; }

/// The part of a foot's skin that can touch the ground.
class Sole {
 public:
  Sole() = default;
  /// `standing` is the reference pose, with its joints placed.
  Sole(const Probes& probes, const PlanLimb& leg, const PlanPose& standing);

  std::size_t size() const { return points_.size(); }
  /// From the ankle to the flat foot's heel and tip, along +Z.
  float heel_m() const { return heel_m_; }
  float tip_m() const { return tip_m_; }

  /// Writes each point's offset from the ankle. Returns the ankle's offset from the footprint when
  /// the foot has rolled into these turns, with its lowest points where they would lie if it were
  /// flat (the footbase of Johansen, "Automated semi-procedural animation", 2009).
  Vec3 roll(const SoleTurns& turns, float mm, std::span<Vec3> out_points) const;

 private:
  struct Point {
    Vec3 from_ankle;
    float on_shin = 0;  ///< Weights.
    float on_toes = 0;
  };

  /// Returns the height of the lowest.
  float place(const SoleTurns& turns, std::span<Vec3> out_points) const;
  void keep_touching_points();

  std::vector<Point> points_;
  Vec3 ball_{0};  ///< The toe joint, from the ankle.
  float heel_m_ = 0;
  float tip_m_ = 0;
};

}  // namespace ossa::perform
