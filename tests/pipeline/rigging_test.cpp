#include "ossa/pipeline/rigging.h"

#include "ossa/body/mannequin.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/model/validate.h"
#include "ossa/pipeline/rig_fit.h"
#include "ossa/rig/fit/skeleton.h"
#include "support/expect.h"

namespace ossa {
namespace {

Scene bare() {
  Scene scene = make_mannequin();
  remove_rig(scene);
  return scene;
}

Scene bound_to_one_joint() {
  Scene scene = make_mannequin();
  set_skin_weights(scene, std::vector(skin_weights(scene).size(), Weights{{1, 1}}));
  return scene;
}

TEST(UsableSkin, IsOneThatMovesPartsApart) {
  EXPECT_TRUE(has_usable_skin(make_mannequin()));
  EXPECT_FALSE(has_usable_skin(bare()));
  EXPECT_FALSE(has_usable_skin(bound_to_one_joint()));

  Scene parts = bare();
  add_node(parts, {.mesh = 0});
  EXPECT_FALSE(has_usable_skin(parts));
  for (const char* name : {"upper", "lower"}) {
    add_node(parts,
             {.parent = add_node(parts, {.name = name, .kind = NodeKind::joint}), .mesh = 0});
  }
  EXPECT_TRUE(has_usable_skin(parts));
}

TEST(RigCharacter, AHandTakesNoSkinOfItsFingertips) {
  Scene scene = bare();
  Warnings warnings;
  rig_character(scene, {}, {}, warnings);
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  const std::vector<SkinPoint> points = skin_points(scene, world);
  const std::vector<Weights> weights = skin_weights(scene);
  int near_tip = 0;
  for (std::size_t v = 0; v < points.size(); ++v) {
    if (distance(points[v].position, Vec3(world[find_node(scene, "middle_03_l")][3])) > 0.025f)
      continue;
    ++near_tip;
    ASSERT_LT(weight_of(weights[v], find_node(scene, "hand_l")), 0.02f);
  }
  EXPECT_GT(near_tip, 0);
}

TEST(RigCharacter, StandsUpScalesAndSkinsABareMesh) {
  const Surface original = bare().meshes[0].surfaces[0];
  Scene scene = bare();
  scene.nodes[0].rest = {{0, 0, 500}, turn_between(axis_y, axis_z, axis_z, axis_x), Vec3(1000)};
  Warnings warnings;
  const RigReport report = rig_character(scene, {}, {}, warnings);
  validate(scene);
  EXPECT_EQ(report.method, RigMethod::fitted);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("taken for 0.001 m")));
  EXPECT_TRUE(has_usable_skin(scene));
  for (const char* name :
       {"pelvis", "ball_r", "thumb_03_l", "lowerarm_twist_01_l", "socket.belt.R"}) {
    EXPECT_NE(find_node(scene, name), none) << name;
  }
  for (const Node& node : scene.nodes)
    EXPECT_TRUE(near(node.rest.scale, Vec3(1), 1e-4f)) << node.name;
  const Surface& surface = scene.meshes[0].surfaces[0];
  EXPECT_EQ(surface.corners, original.corners);
  EXPECT_EQ(surface.uvs, original.uvs);
  for (std::size_t v = 0; v < surface.positions.size(); v += 97) {
    EXPECT_TRUE(near(surface.positions[v], original.positions[v], 1e-3f));
  }
}

TEST(RigCharacter, GivesWeightsToASkeletonThatHasNone) {
  Scene scene = bound_to_one_joint();
  const Pose joints = rest_pose(scene).local;
  Warnings warnings;
  EXPECT_EQ(rig_character(scene, {}, {}, warnings).method, RigMethod::kept_skeleton);
  EXPECT_EQ(rest_pose(scene).local, joints);
  EXPECT_TRUE(has_usable_skin(scene));
}

TEST(RigCharacter, LeavesARiggedCharacterAlone) {
  Scene scene = make_mannequin();
  Warnings warnings;
  EXPECT_FALSE(rig_character(scene, {}, {}, warnings).made_weights());
  EXPECT_EQ(skin_weights(scene), skin_weights(make_mannequin()));
  EXPECT_THAT(error_of([&] { rig_character(scene, {.write_hints = "a.toml"}, {}, warnings); }),
              HasSubstr("--refit"));
}

TEST(GuessMetresPerUnit, KeepsALikelyHeightAndMovesOthersByPowersOfTen) {
  for (const auto& [height, metres] : {std::pair(0.4f, 0.4f),
                                       {7.5f, 7.5f},
                                       {17, 1.7f},
                                       {90, 0.9f},
                                       {180, 1.8f},
                                       {1800, 1.8f},
                                       {7500, 7.5f},
                                       {0.018f, 1.8f}}) {
    EXPECT_NEAR(height * guess_metres_per_unit(height), metres, 1e-4f);
  }
}

}  // namespace
}  // namespace ossa
