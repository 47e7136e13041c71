#pragma once

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

/// For rigs that may gain no joint: each forearm's weights pass gradually from the elbow to the
/// wrist joint, so that turning the wrist alone turns the forearm's skin. The forearm then loses
/// girth as it rolls, and feels the wrist's bend. Returns how many vertices changed.
std::size_t ramp_forearms(Scene& scene, const Humanoid& body);

}  // namespace ossa
