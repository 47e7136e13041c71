#pragma once

#include <array>
#include <functional>

#include "ossa/base/math.h"
#include "ossa/model/clip.h"
#include "ossa/model/role.h"

namespace ossa {

// Poses the standard body in an animator's terms. Angles here are in degrees, and those of a limb
// mean the same on both sides.

/// Of the hips, a part of the spine or the head, against the part below.
struct Lean {
  float forward = 0;
  float turn_left = 0;
  float tilt_left = 0;
};

/// All zero is an arm that hangs straight, its palm to the thigh.
struct ArmAttitude {
  float shrug = 0;
  float shoulder_forward = 0;
  float forward = 0;
  float outward = 0;
  float roll_in = 0;
  float elbow = 0;
  float palm_back = 0;   ///< The forearm's roll.
  float wrist = 0;       ///< Toward the palm.
  float grip = 0;        ///< 0 is a flat hand, about 0.25 a relaxed one, and 1 a fist.
  float wrist_down = 0;  ///< Toward the little finger.
  float spread = 0;      ///< 1 is fingers splayed.
  float fan = 0;         ///< Grip that the little finger has more, and the index less.
  float point = 0;       ///< 1 holds the index straight, whatever the grip.
};

/// A foot is set flat, then rocked about a pivot, which therefore stays exactly where it is.
struct FootAttitude {
  Vec3 place{0};  ///< The point of the flat sole under the ankle, in the world.
  float toe_out = 0;
  float heel_up = 0;  ///< Negative lifts the toes.
  float pivot = 0;    ///< From 0, the heel, to 1, the ball.
  float toes_up = 0;  ///< Against the foot. Equal to `heel_up`, it keeps the toes flat.
};

struct Attitude {
  Vec3 hips_offset{0};  ///< From where they are when the body stands straight at the origin.
  Lean hips, waist, chest;
  Lean gaze;  ///< The head against the world, however the trunk leans; the neck takes half.
  std::array<ArmAttitude, 2> arms;  ///< By Side.
  std::array<FootAttitude, 2> feet;
};

/// Where that puts the ankle, in the world.
Vec3 ankle_of(Side side, const FootAttitude& foot);

/// Keys the `unreal` preset from time 0 to `duration_s`, a whole number of frames. The legs reach
/// the feet by IK.
Clip key_puppet(float duration_s, float frames_per_s,
                const std::function<Attitude(float)>& at_time);

}  // namespace ossa
