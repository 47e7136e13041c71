#pragma once

#include <vector>

#include "ossa/rig/weights/bones.h"

namespace ossa::binding {

/// A bone's claim to a point.
struct Claim {
  BoneIndex bone = none;
  Vec3 point{0};  ///< On the bone.
  float distance = infinity;
  float cost = infinity;  ///< The distance as it counts; the lowest wins.
};

/// How bones divide space between them. Plain distance would give the flanks to the arms and the
/// belly to the thighs, because the trunk is wide and its bones lie deep.
class Territories {
 public:
  explicit Territories(std::span<const Bone> bones);

  Claim claim(BoneIndex bone, Vec3 point) const;

  /// Along a chain, skin is divided by the plane that halves the angle at each joint. For a point
  /// that `bone` has won from `distance` away: the neighbour that this gives a share, if any.
  JointWeight across_joint(BoneIndex bone, Vec3 point, float distance) const;

 private:
  struct Rule {
    float scale = 1;         ///< Of every distance.
    float branch_scale = 1;  ///< Of those to the branches, besides.
    float trim = 0;          ///< The share of the bone, from its start, that claims nothing.
    Vec3 widening{0};        ///< The part of a distance along this does not count.
    Vec3 cut{0};             ///< The normal of the plane at its start; zero if there is none.
    BoneIndex next = none;   ///< The bone whose plane is at its end.
  };

  static Rule rule_for(Role role, bool is_first, Vec3 across);
  void add_cut(BoneIndex bone);

  std::span<const Bone> bones_;
  std::vector<Rule> rules_;
};

}  // namespace ossa::binding
