#pragma once

#include "ossa/check/bone_map.h"

// A cape may hang far from the joint that holds it, so distance alone is no fault. What gives a
// stray weight away is that the patch of skin which has it never comes near its joint.
namespace ossa::checks {

/// A connected patch of the welded mesh that one bone drives.
struct DrivenSkin {
  NodeIndex bone = none;
  std::vector<VertexIndex> vertices;
  VertexIndex nearest = 0;  ///< To the bone.
  float away_m = 0;         ///< From there to the bone, along the body.
  VertexIndex heaviest = 0;
  JointWeight weight;  ///< On `heaviest`.
};

std::vector<DrivenSkin> find_driven_skin(const Subject& subject, const BoneMap& bones);

/// Hair lies against bones that are far from its own, and often ends well beyond its last joint.
bool is_hair(const Subject& subject, NodeIndex bone);

}  // namespace ossa::checks
