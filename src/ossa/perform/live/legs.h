#pragma once

#include "ossa/perform/live/stepper.h"

namespace ossa::perform {

/// Puts a body on its footings: rolls each foot without slipping, lowers the pelvis as far as the
/// legs need, and bends the knees.
class Legs {
 public:
  explicit Legs(const Body& body);

  /// The next frame will not follow from the last.
  void reset();
  /// Changes the pelvis and the legs' turns.
  void solve(const Going& going, const Stepper& stepper, PlanPose& pose);

  /// The height that the body stands at. Unlike the ground's, it has no steps.
  float level_m() const { return level_.value; }

 private:
  struct Foot {
    std::vector<Vec3> points;  ///< Of the sole, from the ankle.
    std::vector<Vec3> last_points;
    Vec3 ankle{0};  ///< From the footprint, before the ground's tilt.
    Vec3 creep{0};  ///< How far from its footprint rolling has taken it.
    /// In the world, a frame ago: it moves the heel's skin, but follows from where the heel is.
    std::optional<Quat> shin;
    float bend_rad = 0;  ///< Of the knee.
    bool was_planted = false;
  };

  /// In the character's own space.
  struct Goal {
    Vec3 ankle;
    Vec3 print;
    Vec3 strike;  ///< The next print, as the body will have it.
    Quat foot;
    Quat toes;
  };

  Goal roll_foot(const Going& going, Side side, const Footing& footing, const Transform& placed);
  /// By how much.
  float lower_pelvis(const Going& going, const Stepper& stepper,
                     const std::array<LimbPoints, 2>& legs, const std::array<Goal, 2>& goals);

  std::array<Foot, 2> feet_;
  Damped<float> level_;
  Damped<float> drop_;
  Damped<Vec3> balance_;
  bool is_fresh_ = true;
};

}  // namespace ossa::perform
