#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/humanoid/presets.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/pose.h"

namespace ossa {

/// What a node of a rig becomes in a preset.
struct PresetPart {
  std::string name;
  NodeIndex parent = none;
  Quat turn;  ///< From the node's own axes to the preset's.
};

struct PresetCasting {
  RoleMap roles;
  NodeIndex root = none;                         ///< `none` if the preset has none.
  std::vector<std::optional<PresetPart>> parts;  ///< One a node; empty for the rig's extras.
};

/// Finds the node for each of the preset's joints: by the scene's `declared_roles`, which have no
/// gaps, and then twist joints, end markers and the root, which is appended if the rig has none.
/// `reference` is the reference pose.
PresetCasting cast_preset(Scene& scene, const Humanoid& body, std::span<const Transform> reference,
                          SkeletonFamily family);

/// Makes each part a joint of its name. Any other node of that name gets a number.
void name_parts(Scene& scene, const PresetCasting& casting);

}  // namespace ossa
