#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "ossa/model/scene.h"

// How a VRM player turns the weights of expressions into those of morphs: `expressions.md` of
// VRMC_vrm 1.0.

namespace ossa::gltf {

/// What an expression does to those of the mouth, of blinking or of the gaze while it shows.
enum class Override { leave, block, blend };

struct FaceControl {
  std::string name;
  std::map<MorphIndex, float> binds;  ///< The weight of each morph when this one's is 1.
  bool is_binary = false;
  std::array<Override, 3> overrides{};  ///< Of the mouth, blinking and the gaze.
};

/// The expressions of a VRM 0.x or 1.0 that move morphs, under 1.0's names.
std::vector<FaceControl> expression_controls(const Scene& avatar);

/// All that a VRMA can name on an avatar: its expressions that move morphs, and then its morphs of
/// other names. Empty for a character that has no such expression.
std::vector<FaceControl> face_controls(const Scene& avatar);

/// The morph channels that `weights` give, each of whose `morph` is a position in `controls`.
std::vector<MorphChannel> play_controls(std::span<const FaceControl> controls,
                                        std::span<const MorphChannel> weights);

/// The curve as players take an expression's weight: held between 0 and 1.
Curve clamp_weight(const Curve& curve);

}  // namespace ossa::gltf
