#pragma once

#include <vector>

#include "ossa/check/edge_stretch.h"
#include "ossa/check/limb_rings.h"
#include "ossa/model/pose.h"
#include "ossa/rig/mend/mend.h"

namespace ossa::mending {

/// The few poses that ask most of a character's limbs, on which each step is judged: from its
/// clips, those in which a segment bends or rolls furthest; or else deep bends with the arms
/// rolled.
class Trial {
 public:
  Trial(const Scene& scene, const Humanoid& body);

  /// Of the same character at a later step. Its followers and correctives are driven.
  SkinStrain measure(const Scene& scene);
  /// The next scene to be measured rests in another shape, or shares its skin out otherwise.
  void forget_rest() { edges_.clear(); }

 private:
  struct HardPose {
    Pose local;
    std::vector<float> rolls_rad;  ///< Of each segment.
  };

  void add_from_clips(const Scene& scene);
  void add_exercise(const Scene& scene);

  const Humanoid& body_;
  std::vector<HardPose> poses_;
  std::vector<LimbRing> rings_;
  std::vector<SkinEdge> edges_;
};

}  // namespace ossa::mending
