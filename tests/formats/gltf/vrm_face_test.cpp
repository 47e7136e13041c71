#include "ossa/formats/gltf/vrm/face.h"
#include "support/expect.h"

namespace ossa::gltf {
namespace {

constexpr float tolerance = 3e-3f;
const Curve rising{Interpolation::linear, {0, 1}, {0, 1}};
const Curve full{Interpolation::linear, {0}, {1}};

/// The weight of morph 1, which `blink` closes fully, while `happy` rises over a second.
float lid_at(float time_s, const FaceControl& happy, bool blink_is_binary = false) {
  const std::array controls{happy, FaceControl{"blink", {{1, 1.0f}}, blink_is_binary}};
  const std::array weights{MorphChannel{0, rising}, MorphChannel{1, full}};
  return sample_scalar(play_controls(controls, weights).back().curve, time_s);
}

TEST(VrmFace, BindsAddUp) { EXPECT_NEAR(lid_at(0.5f, {"happy", {{1, 0.4f}}}), 1.2f, tolerance); }

TEST(VrmFace, OverridesFollowTheSpecification) {
  const auto happy = [](Override of_blinks, bool is_binary = false) {
    return FaceControl{"happy", {{0, 1.0f}}, is_binary, {Override::leave, of_blinks}};
  };
  EXPECT_NEAR(lid_at(0.25f, happy(Override::leave)), 1, tolerance);
  EXPECT_NEAR(lid_at(0.25f, happy(Override::blend)), 0.75f, tolerance);
  EXPECT_NEAR(lid_at(0.01f, happy(Override::block)), 0, tolerance);
  EXPECT_NEAR(lid_at(0.01f, happy(Override::blend), /*blink_is_binary=*/true), 0, tolerance);
  EXPECT_NEAR(lid_at(0.49f, happy(Override::block, /*is_binary=*/true)), 1, tolerance);
  EXPECT_NEAR(lid_at(0.51f, happy(Override::block, /*is_binary=*/true)), 0, tolerance);
}

TEST(VrmFace, AWeightIsClampedBetweenItsKeysToo) {
  const Curve held = clamp_weight({Interpolation::linear, {0, 3}, {-1, 2}});
  for (const float time_s : {0.5f, 1.0f, 1.25f, 2.0f, 2.5f}) {
    EXPECT_NEAR(sample_scalar(held, time_s), std::clamp(time_s - 1, 0.0f, 1.0f), tolerance);
  }
}

}  // namespace
}  // namespace ossa::gltf
