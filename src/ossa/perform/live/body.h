#pragma once

#include "ossa/motion/retarget.h"
#include "ossa/perform/live/move.h"
#include "ossa/perform/live/sole.h"

namespace ossa::perform {

/// Where one joint of a plan is on the body.
struct JointPlace {
  enum class Part { lower_body, spine, head, left_arm, right_arm };
  enum class Reach { trunk, upper_arm, forearm, eye };

  Part part = Part::lower_body;
  Reach reach = Reach::trunk;  ///< A hand and its fingers count as their forearm.
  float height = 0;            ///< 0 at the hips, 1 at the chest and 2 at the head.
};

constexpr JointPlace::Part arm_part(Side side) {
  return side == Side::left ? JointPlace::Part::left_arm : JointPlace::Part::right_arm;
}

/// All that a performer needs to know of its character, but for the clips.
struct Body {
  /// `own_clips` are the character's that will be played, and say what else than the body moves.
  Body(const Character& character, std::span<const Clip* const> own_clips);

  RetargetPlan plan;  ///< From the character to itself, facing +Z.
  Quat heading;       ///< Where it faces in its own file.
  std::vector<JointPlace> places;
  std::array<Sole, 2> soles;
  std::array<Probes, 2> sole_probes;  ///< The same skin with all its weights, for measuring.
  float mm = 0;                       ///< See Rig::mm.
  Vec3 pelvis{0};
  Vec3 head{0};  ///< Its middle, where the eyes are level. Both in the reference pose.

  std::vector<NodeIndex> parents;
  /// The nodes that the plan does not place, parents first; and the jaw, which the face turns.
  std::vector<NodeIndex> unplanned;
  Pose still;  ///< What each node holds when nothing moves it.
  std::vector<float> still_morphs;
  /// Hair, capes, props and faces that the character's own clips move.
  std::vector<NodeIndex> extra_nodes;
  std::vector<MorphIndex> extra_morphs;

  std::vector<LimbSegment> segments;
  std::vector<std::pair<MorphIndex, PoseDriver>> correctives;

  const PlanLimb& limb(const Limb& which) const { return plan.limbs[which.index()]; }
};

/// `clip` is on the character, in place and starting at zero. `own` is the clip of the character's
/// that it was made from, if any.
Move record_move(const Scene& scene, const Body& body, const Clip& clip, const Clip* own);

/// Finds which parts a one-shot moves, and its apex.
void study_one_shot(const Body& body, Move& move);

}  // namespace ossa::perform
