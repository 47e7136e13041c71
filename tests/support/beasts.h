#pragma once

#include <string>

#include "ossa/model/scene.h"

namespace ossa {

struct BeastBuild {
  float legs = 1;  ///< Sizes against a fox of 2 m from nose to tail.
  float trunk = 1;
  float girth = 1;
  int leg_pairs = 2;
  int tail_joints = 3;
  std::string prefix;  ///< Before every joint's name.
};

/// An animal of boxes, one a bone, standing on Y = 0 and facing +Z. Its joints are "root", "hips",
/// "spine", "chest", "head", "tail0"..., and "upper", "lower" and "paw" with "0.L", "0.R"... after
/// them, counted from the front.
Scene beast(const BeastBuild& build = {});

/// The same meshes with no skeleton.
Scene bare_beast(const BeastBuild& build = {});

/// Adds a second in which the hips sway forward and sink while the paws stay where they are.
void add_crouch(Scene& animal);

}  // namespace ossa
