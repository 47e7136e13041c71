#pragma once

#include <span>
#include <vector>

#include "ossa/body/morph/joints.h"

namespace ossa::morphing {

/// A pose of the base's segments, away from its bind pose.
struct SegmentPose {
  std::vector<Quat> turns;  ///< On the stage.
  Vec3 shift{0};            ///< Of the whole body.
};

/// Where the pivots of a shape go in a pose.
std::vector<Vec3> posed_pivots(const MorphBase& base, std::span<const Vec3> pivots,
                               const SegmentPose& pose);
/// Where its skin goes, by linear skinning.
std::vector<Vec3> posed_skin(const MorphBase& base, std::span<const Vec3> skin,
                             std::span<const Vec3> pivots, const SegmentPose& pose);
/// What the pose does to a short vector at one vertex.
Mat3 skin_turn(const MorphBase& base, const SegmentPose& pose, VertexIndex vertex);

/// The largest angle by which the pose swings a bone of an arm or a leg.
float largest_swing(const MorphBase& base, const SegmentPose& pose);

/// A posed surface, taken apart.
struct PosedShape {
  std::vector<Vec3> skin;    ///< In the base's pose.
  std::vector<Vec3> pivots;  ///< Of the segments, likewise.
  SegmentPose pose;          ///< Gives the surface again.
};

/// Splits the base's vertices, as they lie on a design, into a pose and a shape whose limbs point
/// as the base's do. Where the design has a joint in `own` that is near enough to be meant as the
/// same one, it is used.
PosedShape split_pose(const MorphBase& base, const JointFollower& follower,
                      std::span<const Vec3> posed, const RolePoints& own);

/// Takes the joints of `own` that lie near the `pivots`, each only along with its twin.
void adopt_joints(const MorphBase& base, const RolePoints& own, std::span<Vec3> pivots);

}  // namespace ossa::morphing
