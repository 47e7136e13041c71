#pragma once

#include <vector>

#include "ossa/body/morph/base.h"
#include "ossa/gear/garment/cloth.h"

// A tailor's dummy: the wearer with every bone free to turn, lengthen and thicken, so that it can
// become the figure that a garment was modelled on. It stands on the *stage*: 1.75 m tall, over the
// origin, along +Y and facing +Z.
namespace ossa::tailoring {

struct Bone {
  Role role = Role::hips;
  int parent = none;  ///< Earlier in the list.
  int twin = none;    ///< Of a bone on the right, the one on the left.
  int next = none;    ///< Of an upper or lower limb, the bone at its end.
  Vec3 pivot{0};
  Mat3 axes{1};  ///< Along the bone, and then across it twice.
};

/// The trunk, head and limbs. Fingers, toes, face and twist joints go with the bones that bear
/// them.
struct Skeleton {
  Transform to_stage;  ///< From the wearer's world.
  std::vector<Bone> bones;
  std::vector<int> bone_of;      ///< For each node.
  std::vector<Weights> weights;  ///< Of the wearer's skin. Their "joints" are these bones.
};

Skeleton skeleton_of(const Wearer& wearer);

/// A point of a surface, which stands for an equal share of its area.
struct Surfel {
  Vec3 position;
  Vec3 normal;
  float snugness = 1;  ///< Of skin; see `snugness_of`.
};

/// How surely cloth over this skin lies close to it, up to 1. Clothes rest on the trunk, where
/// figures differ most, and hang loose about the shins, where they differ least.
float snugness_of(const Skeleton& skeleton, const Weights& weights);

/// `count` points spread evenly over the triangles, in an order of which any start is even too.
std::vector<MeshPoint> spread_points(std::span<const Vec3> positions,
                                     std::span<const Triangle> triangles, int count);

struct Dummy {
  Skeleton skeleton;
  std::vector<Surfel> surfels;
  std::vector<Weights> weights;  ///< Of the surfels.
  float area = 0;
};

Dummy dummy_of(const Wearer& wearer);

struct DummyPose {
  Vec3 shift{0};
  float log_size = 0;            ///< The scale that bones are expected to share.
  std::vector<Quat> turns;       ///< Of each bone, on the stage.
  std::vector<Vec3> log_scales;  ///< Along its axes.
};

/// The wearer as it stands.
DummyPose own_pose(const Skeleton& skeleton);
/// Arms lowered from the horizontal, elbows bent forward and legs spread, in degrees.
DummyPose modelling_pose(const Skeleton& skeleton, float arms_deg, float elbows_deg,
                         float legs_deg);
/// With its joints on those given, which are on the stage.
DummyPose pose_on_joints(const Skeleton& skeleton, const morphing::RolePoints& joints);

/// Takes a point `p` of one bone to `pivot + linear * (p - Bone::pivot)`.
struct BoneMap {
  Vec3 pivot;
  Mat3 linear;
};

std::vector<BoneMap> bone_maps(const Skeleton& skeleton, const DummyPose& pose);
Surfel posed(const Skeleton& skeleton, std::span<const BoneMap> maps, const Surfel& surfel,
             const Weights& weights);
/// The first `count` surfels.
std::vector<Surfel> posed_surfels(const Dummy& dummy, const DummyPose& pose, int count);

}  // namespace ossa::tailoring
