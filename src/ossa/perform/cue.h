#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>

#include "ossa/perform/face/face.h"
#include "ossa/perform/library/intent.h"

namespace ossa::perform {

/// The height of the ground at a point of the world. It may have steps, but must not move.
using GroundHeight = std::function<float(float x, float z)>;

/// Where a body stands.
struct Placement {
  Vec3 position{0};       ///< In the world, between its feet.
  float heading_rad = 0;  ///< About +Y: 0 faces +Z, and a quarter turn +X.
};

inline constexpr float trajectory_step_s = 0.1f;

/// All that a performer is told on one frame. Points are in the world.
struct Cue {
  /// The legs follow how this changes. Its height counts only without a GroundHeight.
  Vec3 position{0};
  std::optional<float> heading_rad;  ///< Without it the body turns the way it goes.
  /// Where the body will be, `trajectory_step_s` apart and starting one step from now. A second of
  /// it lets the feet plan for corners and stops; without it the velocity is taken to hold.
  std::span<const Placement> trajectory;

  /// A one-shot starts when this becomes one, and then plays to its end. Walk and run are ignored.
  std::optional<Intent> beat;
  int take = 0;  ///< Change it to start the same one-shot again.
  bool speaking = false;
  bool listening = false;

  std::optional<Vec3> look_at;
  std::optional<Vec3> point_at;              ///< The arm stays out for as long as this is set.
  std::array<std::optional<Vec3>, 2> hands;  ///< Where the left and right wrist should be.
  FaceState face;
};

}  // namespace ossa::perform
