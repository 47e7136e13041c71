#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/base/math.h"
#include "ossa/model/index.h"

namespace ossa {

enum class MorphKind { expression, shape, corrective };

/// How far a morph at full weight moves a joint, in its parent's space.
struct JointOffset {
  NodeIndex node = none;
  Vec3 offset;
};

/// The pose that calls for a corrective: its weight rises from 0 to 1 as the joint's rotation comes
/// from `radius_rad` away to `rotation`.
struct PoseDriver {
  NodeIndex node = none;
  Quat rotation;
  float radius_rad = 1;
  NodeIndex relative_to = none;  ///< The rotation is seen from this node; `none` is the parent.
};

/// One weight that shapes any number of meshes. Names repeat only where a file drives two shapes of
/// one name differently.
struct Morph {
  std::string name;
  MorphKind kind = MorphKind::expression;
  float rest_weight = 0;
  std::vector<JointOffset> joint_offsets;
  std::optional<PoseDriver> driver;
};

}  // namespace ossa
