#pragma once

#include <vector>

#include "ossa/motion/procedural/cycle.h"
#include "ossa/motion/procedural/puppet.h"

namespace ossa {

// What the clips that stand in one place share. Their feet are all in the same places, so any of
// them can fade into any other without a slide.

/// The weight that each starts and ends with, where 1 is on the left leg and -1 on the right.
inline constexpr float resting_weight = 0.5f;

inline constexpr ArmAttitude hanging_arm{.forward = -4,
                                         .outward = 8.5f,
                                         .roll_in = 12,
                                         .elbow = 16,
                                         .palm_back = 10,
                                         .wrist = 6,
                                         .grip = 0.26f};

/// A body at ease. The hips follow `weight`, a curve over seconds; the trunk and then the arms
/// come late. `breath` is from 0, out, to 1.
Attitude stand(const Cycle& weight, float time_s, float breath);

/// One breath, from out to out, over a phase of 1.
float breath_at(float phase);

inline Lean& operator+=(Lean& lean, const Lean& more) {
  lean = {lean.forward + more.forward, lean.turn_left + more.turn_left,
          lean.tilt_left + more.tilt_left};
  return lean;
}

/// An arm that goes from pose to pose, with overlapping action: the elbow, the wrist and the
/// fingers each arrive later than the joint above, and the hand drags behind the forearm.
class ArmMoves {
 public:
  struct Key {
    float time_s;
    ArmAttitude pose;
  };

  /// The last key leads back to the first. An arm is still 0.15 s after the key that stops it.
  ArmMoves(float duration_s, const std::vector<Key>& keys);

  /// Adds how the arm differs from a hanging one, and so keeps the sway that `stand` gave it.
  void move(float time_s, Side side, Attitude& body) const;

 private:
  std::vector<Cycle> curves_;
};

/// Keys a clip in which both feet stay planted.
Clip key_standing(float duration_s, bool loop, const std::function<Attitude(float)>& at_time);

}  // namespace ossa
