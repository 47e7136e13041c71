#pragma once

#include "ossa/perform/live/footprint.h"
#include "ossa/perform/live/rehearsed.h"
#include "ossa/perform/live/travel.h"

namespace ossa::perform {

/// What steps are taken for and on, during one frame.
struct Going {
  const Rehearsed& clips;
  const Profile& profile;
  const GroundHeight& ground;
  const Travel& travel;
  std::span<const Placement> trajectory;
  GaitWeights weights;
  const std::array<FootPose, 2>& standing;  ///< The feet as the standing clips have them.
  float elapsed_s;
};

/// A foot on one frame.
struct Footing {
  Footprint print;  ///< Under it, whether it is down or on its way.
  FootPose pose;    ///< Relative to the print, with turns of unit length. Its base is unused.
  bool is_planted = true;
  float leaving = 1;   ///< 1 while it is down, and falls to 0 early in a swing.
  float gone_m = 0;    ///< How far the body has come since it left the ground.
  float arriving = 0;  ///< Rises to 1 late in a swing.
  /// Where it will land, from the spot at height 0 that the body will then be over.
  Vec3 strike{0};

  /// 0 in mid-swing.
  float bearing() const { return std::max(leaving, arriving); }
};

/// Decides when each foot steps, and where to. A foot is either on a footprint that is fixed in the
/// world or on its way to the next, so no blend of clips can make it slide; clips only say how it
/// rolls and swings. One clock times both feet and both gaits, which keeps them in phase.
class Stepper {
 public:
  /// Stands both feet under the body.
  void reset(const Going& going);
  void update(const Going& going);

  /// The phase of the left foot.
  double cycles() const { return cycles_; }
  const Footing& footing(Side side) const { return feet_[static_cast<int>(side)].now; }

 private:
  struct Foot {
    Side side = Side::left;
    Footing now;
    float lift = 0.6f;  ///< The phase at which it leaves the ground.
    Fade resting;       ///< While it lets its turn pass, the gait has no say in it.

    // Of a swing.
    bool is_swinging = false;
    long long cycle = 0;
    float lifted_at = 0;  ///< A phase.
    Footprint from;
    Footprint to;
    float hump_m = 0;  ///< Of the ground between, above both ends.
  };

  struct Landing {
    Footprint print;
    bool is_last = false;  ///< The body will be standing there.
  };

  double cycles_of(const Foot& foot) const { return cycles_ - 0.5 * static_cast<int>(foot.side); }
  float phase_of(const Foot& foot) const { return glm::fract(cycles_of(foot)); }
  FootPose gait_pose(const Going& going, const Foot& foot, float stage) const;
  Landing plan_landing(const Going& going, const Foot& foot, float phase) const;

  void set_pace(const Going& going);
  void wake(const Going& going);
  float lift_of(const Going& going, const Foot& foot) const;
  float hurried_rate(const Going& going) const;
  void lift_if_due(const Going& going, Foot& foot);
  void swing(const Going& going, Foot& foot, float weight);
  void stand(const Going& going, Foot& foot, float weight);

  std::array<Foot, 2> feet_;
  double cycles_ = 0;
  bool is_stepping_ = false;
  StepShape shape_;         ///< Of the gaits at this speed, blended.
  float rate_hz_ = 1;       ///< In cycles.
  Damped<float> haste_hz_;  ///< What `hurried_rate` has lately added to that.
};

}  // namespace ossa::perform
