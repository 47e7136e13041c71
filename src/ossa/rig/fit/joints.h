#pragma once

#include "ossa/rig/fit/fit.h"
#include "ossa/rig/fit/survey.h"

namespace ossa::fitting {

/// A mesh in body space, facing +Z, with all that is known before joints are placed.
struct Subject {
  Soup soup;
  Volume volume;
  Survey survey;
  JointPlaces pins;

  /// Stores a joint where it is pinned, or else where it was found, and returns that place.
  Vec3 place(BodyFit& fit, Role role, Vec3 found) const {
    return *(fit.joints[role] = pins[role].value_or(found));
  }
};

/// A traced arm that scores less than this is something else.
inline constexpr float least_arm_score = 0.12f;

// Each step adds its joints and doubts to the fit, in body space, and needs those before it.

/// Shoulders, elbows and wrists. An Error if there is no sign of arms.
void place_arms(const Subject& subject, BodyFit& fit);
/// Hips, knees, ankles and toes.
void place_legs(const Subject& subject, BodyFit& fit);
/// The pelvis, spine, neck, head and collar bones.
void place_trunk(const Subject& subject, BodyFit& fit);
void place_fingers(const Subject& subject, BodyFit& fit);
void place_tail(const Subject& subject, BodyFit& fit);
/// Doubts about the pose as a whole.
void judge_pose(const Subject& subject, BodyFit& fit);

/// Throws the Error for a shape that cannot be fitted, with what the user can do.
[[noreturn]] void refuse(std::string_view cause);

/// As an animal does; and not on two legs and a tail or a staff.
bool stands_on_four_legs(const Subject& subject);

/// The height at which the trunk is most pinched between two others, if it is pinched at all.
std::optional<float> find_neck(const Column& trunk, float low, float high);

/// Half the trunk's width at a height, with whatever touches it.
float half_width(const Subject& subject, float y);

/// The elbow or knee of a limb whose middle line runs from `upper` to `end`: at the corner if it is
/// bent, and otherwise at the `usual` share of its length. A bent one `points_to` that side.
Vec3 find_hinge(const Line& limb, float usual, Vec3 points_to);

}  // namespace ossa::fitting
