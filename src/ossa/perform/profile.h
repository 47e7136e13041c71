#pragma once

#include <array>
#include <string>
#include <vector>

#include "ossa/perform/face/face.h"
#include "ossa/perform/library/intent.h"

namespace ossa::perform {

/// What is said about one character, over what can be found in its file.
struct Profile {
  /// The name of its own clip for each Intent, or empty.
  std::array<std::string, intent_count> clips;
  bool procedural = true;  ///< Whether Ossa's clips may stand in for those that it lacks.
  float walk_m_s = 1.6f;   ///< The speed at which the walk has its full weight.
  float run_m_s = 4.4f;
  float fade_s = 0.3f;
  /// The joints that IK bends, by name, in the order of `all_limbs`: upper, lower and end. An empty
  /// chain is the humanoid's own.
  std::array<std::vector<std::string>, 4> chains;
  FaceOptions face;
};

}  // namespace ossa::perform
