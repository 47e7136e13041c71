#pragma once

#include "ossa/body/anny/identity.h"
#include "ossa/corpus/joints.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa::corpus {

// The skin is moved by "bones": the joints, then stations along each limb segment, which share out
// its roll, then one at each elbow and knee that takes half of the bend.
inline constexpr int segment_count = 2 * all_limbs.size();
inline constexpr int station_count = 5;
constexpr int station_bone(int segment, int station) {
  return joint_count + segment * station_count + station;
}
constexpr int half_bone(int limb) { return station_bone(segment_count, 0) + limb; }
inline constexpr int bone_count = half_bone(all_limbs.size());

/// An upper or lower arm or leg, by the joints at its ends.
struct Segment {
  int joint = 0;
  int end = 0;
  bool is_lower = false;
};

/// Two for each of `all_limbs`.
constexpr Segment segment_at(int index) {
  const Limb& limb = all_limbs[index / 2];
  if (index % 2 == 0) return {joint_of(limb.upper), joint_of(limb.lower), false};
  return {joint_of(limb.lower), joint_of(limb.end), true};
}

/// What all identities share. It is worked out once on a middling body, and holds for the others
/// because they have the same points.
struct Template {
  anny::Model model;
  anny::Phenotype phenotype;
  std::vector<Vec3> points;
  ByJoint<Vec3> joints;
  ByJoint<int> model_bones{};

  std::vector<Triangle> triangles;  ///< Of the skin.
  std::vector<int> owners;          ///< The joint that moves each point most.
  Influences influences;            ///< Of bones, on each point.

  /// The skin on the joints alone, whose nodes they are: the rig that clips are retargeted onto.
  Scene rig;
  ByJoint<Quat> to_reference;  ///< Turns each joint from the A-pose to the T-pose.
  std::array<Vec3, segment_count> segment_axes;  ///< In the T-pose.

  Part part_at(VertexIndex point) const { return part_of(joint_roles[owners[point]]); }
};

Template make_template(anny::Model model);

/// For each node of a scene, the joint whose role it or its nearest ancestor has.
std::vector<int> joints_of_nodes(const Scene& scene, const RoleMap& roles);

/// Turns weights on joints into influences of bones, for points that lie on the template.
Influences spread_over_bones(const Template& body, std::span<const Vec3> points,
                             std::span<const Weights> weights);

/// How far along a bone a point lies, from 0 to 1.
inline float share_along(Vec3 point, Vec3 from, Vec3 to) {
  return dot(point - from, to - from) / dot(to - from, to - from);
}

}  // namespace ossa::corpus
