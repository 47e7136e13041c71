#pragma once

#include "ossa/perform/cue.h"
#include "ossa/perform/live/body.h"
#include "ossa/perform/live/smoothing.h"

namespace ossa::perform {

/// Turns the upper body toward things in the world. `placed` is from the character's own space to
/// the world. Each aim eases in and out by itself, however suddenly its target comes and goes.
class Aim {
 public:
  /// Shares a turn among spine, neck, head and eyes, on top of what the clips do with them.
  void look(const Body& body, std::optional<Vec3> target, const Transform& placed, float elapsed_s,
            PlanPose& pose);
  /// Swings an arm that a clip holds `out`, from 0 to 1, until it lines up with the target.
  void point(const Body& body, Side side, float out, std::optional<Vec3> target,
             const Transform& placed, float elapsed_s, PlanPose& pose);
  /// Two-bone IK to the wrist. The hand keeps its angle to the forearm.
  void reach_for(const Body& body, Side side, std::optional<Vec3> target, const Transform& placed,
                 float elapsed_s, PlanPose& pose);

 private:
  struct Hand {
    Fade fade;
    Vec3 goal{0};  ///< In the character's own space.
  };

  // Yaw and pitch.
  Damped<Vec2> head_;
  Damped<Vec2> eyes_;
  Vec3 correction_{0};  ///< The rotation vector that last lined the arm up.
  Damped<Vec3> swing_;
  std::array<Hand, 2> hands_;
};

}  // namespace ossa::perform
