#pragma once

#include "ossa/corpus/people/template.h"
#include "ossa/corpus/schema.h"

// From an identity and a pose to the places of joints and skin. The planner, the audit and the
// renderer all go through here.
namespace ossa::corpus {

/// One identity at rest.
struct Build {
  const Template* body = nullptr;
  std::vector<Vec3> points;
  ByJoint<Vec3> joints;
  ByJoint<Quat> to_reference;
  bool twist = true;
  /// The roll that each segment has at rest, where its skin is at ease: on its own joint, and in
  /// all.
  std::array<Vec2, segment_count> rest_rolls_rad;
};

Build make_build(const Template& body, std::vector<Vec3> points, const ByJoint<Vec3>& joints,
                 bool twist);

/// Those of ANNY's joints that the corpus has.
ByJoint<Vec3> joints_in(const Template& body, const anny::Identity& identity);

/// A skeleton in the world.
struct Posture {
  ByJoint<Quat> turns;  ///< From the T-pose.
  ByJoint<Vec3> joints;
};

Posture pose_joints(const Build& build, const ByJoint<Quat>& rotations, const PersonRow& person);
/// The A-pose.
Posture rest_posture(const Build& build);
/// Each turn as its parent sees it: the inverse of what `pose_joints` does.
ByJoint<Quat> rotations_of(const ByJoint<Quat>& turns);

/// Turns a pose to face +Z, and returns the heading that it had.
float take_heading(ByJoint<Quat>& rotations);

/// Where a point of the body at rest goes if that joint alone carries it.
inline Vec3 carried(const Build& build, const Posture& posture, int joint, Vec3 point) {
  return posture.joints[joint] +
         posture.turns[joint] * (build.to_reference[joint] * (point - build.joints[joint]));
}

/// What each bone does to the body at rest.
using Palette = std::array<glm::mat4x3, bone_count>;
Palette palette_of(const Build& build, const Posture& posture);

inline Vec3 skinned(const Palette& palette, std::span<const Influence> influences, Vec3 point) {
  Vec3 sum(0);
  for (const auto [bone, weight] : influences) sum += weight * (palette[bone] * Vec4(point, 1));
  return sum;
}

inline Vec3 skinned(const Build& build, const Palette& palette, VertexIndex point) {
  return skinned(palette, build.body->influences.of(point), build.points[point]);
}

}  // namespace ossa::corpus
