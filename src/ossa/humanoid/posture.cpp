#include "ossa/humanoid/posture.h"

#include "ossa/humanoid/anatomy.h"
#include "ossa/model/body_left.h"

namespace ossa {

Posture posture_of(const Humanoid& humanoid, std::span<const Transform> world) {
  Posture posture;
  for (const Side side : both_sides) {
    const auto [hip, knee, ankle] = limb_joints(humanoid, leg(side), world);
    const Vec3 shoulder = world[humanoid[arm(side).upper]].translation;
    posture.legs += (hip - ankle) / 2.0f;
    posture.trunk += (shoulder - hip) / 2.0f;
    posture.leg_length += (distance(hip, knee) + distance(knee, ankle)) / 2;
  }
  posture.left = body_left(humanoid.roles, world);
  return posture;
}

}  // namespace ossa
