#pragma once

#include <span>
#include <vector>

#include "ossa/model/humanoid.h"
#include "ossa/model/pose.h"

namespace ossa {

/// An unbranched run of joints: a spine with its neck, a tail, a leg, a wing, an ear.
struct BoneChain {
  enum class Kind { front, back, leg, wing, minor };

  Kind kind = Kind::minor;
  int side = 0;                   ///< 1 on the left, -1 on the right, 0 in the middle.
  std::vector<NodeIndex> joints;  ///< Outward.
  std::vector<Vec3> points;  ///< The joints in the neutral pose, and then where the chain ends.
  /// Of a leg: `joints[top]` to `joints[paw]` bend to put the paw down, which stands on `sole`.
  int top = 0;
  int paw = 0;
  std::vector<Anchor> sole;  ///< Offsets from their joints in the world, in the neutral pose.
};

/// Any rig with a left and a right, measured in the pose that it holds neutral.
struct Creature {
  const Scene* scene = nullptr;
  Pose neutral;
  std::vector<Transform> world;
  std::vector<bool> moves_skin;  ///< For each node, whether it or one below it does.
  NodeIndex body = none;         ///< The lowest joint that all the skin hangs from.
  Quat heading;                  ///< The turn about +Y from +Z to where it faces.
  float size = 0;                ///< The longest side of its box.
  float floor = 0;               ///< The height of its lowest skin.
  std::vector<NodeIndex> twins;  ///< Each node's mirror image; itself if it has none.
  std::vector<int> sides;        ///< Of each node, as a chain has it.
  /// Each joint below `body` is in one. Those of a kind and side run from the head to the tail.
  std::vector<BoneChain> chains;

  Vec3 at(NodeIndex node) const { return world[node].translation; }
  Vec3 left() const { return heading * axis_x; }
  std::vector<const BoneChain*> chains_of(BoneChain::Kind kind, int side) const;
  /// The mean height of its legs, or 0 without any.
  float leg_height() const;
};

/// The scene must outlive the result. It is an Error if it has no joints.
Creature measure_creature(const Scene& scene, Pose neutral);

/// For each node, the turn that brings the creature's limbs to where they would point with its
/// joints at `others`. Only a long limb that is held quite otherwise, such as a lowered arm or a
/// hanging tail, is turned; smaller differences are the creature's own build.
std::vector<Quat> limb_alignment(const Creature& creature, std::span<const Vec3> others);

}  // namespace ossa
