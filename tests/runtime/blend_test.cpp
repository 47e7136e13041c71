#include "ossa/runtime/blend.h"

#include "support/expect.h"

namespace ossa {
namespace {

TEST(BlendPoses, TakesTheShortestArcAtEvenSpeedOnEveryNode) {
  std::vector<Transform> pose(300);
  const std::vector<Transform> other(300, {{4, 0, 0}, -turn_about(axis_y, 2), Vec3(3)});
  blend_poses(pose, other, 0.25f);
  for (const Transform& it : pose) {
    EXPECT_TRUE(near(it.translation, axis_x));
    EXPECT_TRUE(near(it.scale, Vec3(1.5f)));
    EXPECT_LT(angle_between(it.rotation, turn_about(axis_y, 0.5f)), 1e-5f);
  }
}

}  // namespace
}  // namespace ossa
