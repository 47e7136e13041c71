#pragma once

#include <vector>

#include "ossa/humanoid/reference.h"

namespace ossa {

/// Appends a joint for each role that every preset has and the body lacks: three of the spine, the
/// neck, the head, the shoulders, and the limbs to the hands and toes. A finger is completed only
/// between the hand and its last joint. Returns the roles, old and new.
///
/// A new joint hangs from the role before it, and so moves with it in every clip. One that cuts a
/// bone in two takes the skin beyond it. `reference` is the body's reference
/// pose, and is extended to the new joints.
RoleMap add_missing_joints(Scene& scene, const Humanoid& body, Pose& reference);

}  // namespace ossa
