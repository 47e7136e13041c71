#pragma once

#include <string>
#include <vector>

#include "ossa/humanoid/presets.h"
#include "ossa/model/edit.h"
#include "ossa/model/humanoid.h"

namespace ossa {

struct ConvertReport {
  Humanoid body;    ///< Of the converted scene; its roles are also the scene's `declared_roles`.
  NodeRemap remap;  ///< For each node that the scene had.
  std::vector<std::string> added;    ///< Joints of the preset that the rig lacked.
  std::vector<std::string> kept;     ///< Joints that the preset lacks: a tail, hair, controls.
  std::vector<std::string> removed;  ///< Nodes that only held the body, and moved no skin.
};

/// Gives a humanoid rig a preset's names, hierarchy and joint axes, at unit scale under a root at
/// the origin. Its joints stay where they are and its rest pose stays a T or an A. The skin does
/// not move, at rest or in any clip or morph; plain joints with no skin yet will do as well.
///
/// Joints that the rig lacks are added, but for fingers, jaw, eyes and twist joints. One that the
/// preset lacks keeps its name and its skin; if it lay within a chain, it now hangs beside it.
ConvertReport convert_rig(Scene& scene, const Humanoid& body, SkeletonFamily family);

}  // namespace ossa
