#pragma once

#include <vector>

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa::binding {

/// What skin a node may move.
enum class Duty {
  nothing,  ///< No joint; or a control, a socket or a joint of the face.
  body,
  /// Like `body`, unless it turns out to lie at the skin's edge and only ends its parent's bone.
  body_or_marker,
  marker,
  twist,   ///< A stretch of its parent's skin.
  spring,  ///< Hair and clothes, but not what is under them.
  eye,     ///< An eyeball.
};

/// For each node, from its role, its place in the hierarchy and its name. `body` may be null.
std::vector<Duty> find_duties(const Scene& scene, const Humanoid* body);

/// Whether a joint's name says that it is above the body.
bool is_named_root(const Node& node);

}  // namespace ossa::binding
