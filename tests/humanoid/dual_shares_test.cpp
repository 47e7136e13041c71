#include "ossa/humanoid/dual_shares.h"

#include "ossa/body/mannequin.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"
#include "ossa/pipeline/skinning.h"
#include "support/expect.h"

namespace ossa {
namespace {

/// The mean share of the skin within 12 cm of a joint of the mannequin.
float share_near(const Scene& scene, Role role) {
  static const Scene mannequin = make_mannequin();
  static const RoleMap roles = find_humanoid(mannequin).humanoid.value_or(Humanoid()).roles;
  const Vec3 joint =
      world_transforms(mannequin, rest_pose(mannequin).local)[roles[role]].translation;
  float sum = 0, count = 0;
  for (const Surface& surface : scene.meshes[0].surfaces) {
    for (std::size_t v = 0; v < surface.positions.size(); ++v) {
      if (distance(surface.positions[v], joint) > 0.12f) continue;
      sum += surface.dual_shares[v];
      ++count;
    }
  }
  return sum / count;
}

TEST(DualShares, AreWholeOnLimbsAndNoneRoundTheHips) {
  Scene scene = make_mannequin();
  use_skinning(scene, Skinning::blend);
  EXPECT_GT(share_near(scene, Role::left_lower_arm), 0.99f);
  EXPECT_GT(share_near(scene, Role::right_lower_leg), 0.99f);
  EXPECT_LT(share_near(scene, Role::hips), 0.15f);
  EXPECT_LT(share_near(scene, Role::left_upper_leg), 0.01f);
}

TEST(DualShares, FindTheLimbsOfWhatIsNoHumanoid) {
  // A trunk of two joints, and three arms of three.
  Scene scene{.nodes = {{}, {.parent = 0, .rest = {axis_y}}}, .skins = {{}}};
  for (const Vec3 bone : {axis_x, axis_y, axis_z}) {
    for (int i = 0; i < 3; ++i) {
      const NodeIndex last = scene.nodes.size() - 1;
      scene.nodes.push_back({.parent = i == 0 ? 1 : last, .rest = {bone}});
    }
  }
  for (const Mat4& world : world_matrices(scene, rest_pose(scene).local)) {
    scene.skins[0].joints.push_back(scene.skins[0].joints.size());
    scene.skins[0].inverse_binds.push_back(inverse(world));
  }
  const Influences between{{0, 2, 4, 6},
                           {{0, 0.5f}, {1, 0.5f}, {1, 0.5f}, {2, 0.5f}, {2, 0.5f}, {3, 0.5f}}};
  scene.meshes = {{.surfaces = {{.positions = {axis_x, axis_y, axis_z}, .influences = between}}}};
  scene.nodes.push_back({.mesh = 0, .skin = 0});
  use_skinning(scene, Skinning::blend);
  EXPECT_THAT(scene.meshes[0].surfaces[0].dual_shares.copy(), testing::ElementsAre(0, 0, 1));
}

TEST(DualShares, ThatAFileStatedAreKept) {
  Scene scene = make_mannequin();
  for (Surface& surface : scene.meshes[0].surfaces) {
    surface.dual_shares = std::vector(surface.positions.size(), 0.5f);
  }
  use_skinning(scene, Skinning::blend);
  EXPECT_EQ(share_near(scene, Role::hips), 0.5f);
}

TEST(ChooseSkinning, PrefersTheFlagThenTheTargetThenTheFile) {
  Scene scene{.skinning = Skinning::dual};
  choose_skinning(scene, {});
  EXPECT_EQ(scene.skinning, Skinning::dual);
  choose_skinning(scene, parse_skinning("Blend"), &engine_named("godot"));
  EXPECT_EQ(scene.skinning, Skinning::blend);
  choose_skinning(scene, {}, &engine_named("godot"));
  EXPECT_EQ(scene.skinning, Skinning::linear);
  EXPECT_THAT(error_of([] { parse_skinning("dq"); }), HasSubstr("linear, dual or blend"));
}

}  // namespace
}  // namespace ossa
