#include "ossa/humanoid/find.h"
#include "ossa/model/validate.h"
#include "ossa/motion/creature/match.h"
#include "ossa/pipeline/animate.h"
#include "ossa/rig/convert/placement.h"
#include "support/beasts.h"
#include "support/bodies.h"
#include "support/expect.h"

namespace ossa {
namespace {

Scene crouching(Scene target, const RetargetOptions& options = {}) {
  Scene source = beast();
  add_crouch(source);
  Warnings warnings;
  animate(target, source, {.retarget = options}, warnings);
  validate(target);
  return target;
}

Vec3 place_at(const Scene& scene, const std::string& joint, float time_s) {
  return world_transforms(scene, pose_at(scene, scene.clips[0], time_s))[find_node(scene, joint)]
      .translation;
}

float drift(const Scene& scene, const std::string& joint) {
  return distance(place_at(scene, joint, 0), place_at(scene, joint, 0.5f));
}

TEST(Creature, HasItsChainsFoundAndIsNoHumanoid) {
  const Scene scene = beast({.leg_pairs = 3});
  const Creature creature = measure_creature(scene, rest_pose(scene).local);
  EXPECT_EQ(creature.body, find_node(scene, "hips"));
  EXPECT_EQ(creature.twins[find_node(scene, "paw1.L")], find_node(scene, "paw1.R"));
  const auto legs = creature.chains_of(BoneChain::Kind::leg, 1);
  ASSERT_EQ(legs.size(), 3);
  EXPECT_EQ(legs[0]->joints[legs[0]->paw], find_node(scene, "paw0.L"));
  EXPECT_EQ(creature.chains_of(BoneChain::Kind::back, 0).at(0)->joints.size(), 3);
  for (const float trunk : {0.4f, 1.0f}) {
    EXPECT_FALSE(find_humanoid(beast({.legs = 2, .trunk = trunk})).humanoid);
  }
}

TEST(Creature, TravelIsScaledByTheLegs) {
  const Scene scene = crouching(beast({.legs = 0.5f, .trunk = 1.3f}));
  EXPECT_TRUE(
      near(place_at(scene, "hips", 0.5f) - place_at(scene, "hips", 0), {0, -0.075f, 0.1f}, 0.003f));
  EXPECT_EQ(scene.clips[0].contacts.size(), 4);
}

TEST(Creature, FeetThatWouldSlideArePlanted) {
  Scene target = beast();
  // Short thighs on long shins: the source's angles no longer keep the paws in place.
  for (Node& node : target.nodes) {
    if (node.name.starts_with("lower")) node.rest.translation += Vec3(0, 0.12f, 0.05f);
    if (node.name.starts_with("paw")) node.rest.translation -= Vec3(0, 0.12f, 0.05f);
  }
  const std::vector<Mat4> world = world_matrices(target, rest_pose(target).local);
  for (const NodeIndex joint : target.skins[0].joints) {
    target.skins[0].inverse_binds[joint] = inverse(world[joint]);
  }
  EXPECT_GT(drift(crouching(target, {.contacts = false}), "paw0.L"), 0.03f);
  EXPECT_LT(drift(crouching(target), "paw0.L"), 0.001f);
}

TEST(Creature, MatchesByStructureWhateverTheNamesAndBearing) {
  Scene target = beast({.tail_joints = 5, .prefix = "b_"});
  place_scene(target, {.rotation = turn_about(axis_y, -pi / 2), .scale = Vec3(2)});
  const Scene scene = crouching(target);
  EXPECT_TRUE(near(place_at(scene, "b_head", 0.5f) - place_at(scene, "b_head", 0),
                   {-0.4f, -0.3f, 0}, 0.005f));
  EXPECT_LT(drift(scene, "b_paw1.R"), 0.002f);
}

TEST(Creature, TakesTheClipOptions) {
  const Scene scene = crouching(
      beast(), {.root_space = RootSpace::root_motion, .mirror = true, .trim = {{0, 0.5f}}});
  EXPECT_NEAR(time_range(scene.clips[0]).duration_s(), 0.5f, 1e-4f);
  EXPECT_TRUE(near(place_at(scene, "root", 0.5f), {0, 0, 0.2f}, 1e-3f));
  EXPECT_LT(drift(scene, "paw0.R"), 0.001f);
}

TEST(Creature, OtherChainsAreRefused) {
  EXPECT_THAT(error_of([] { crouching(beast({.leg_pairs = 3, .prefix = "b_"})); }),
              HasSubstr("has 4 legs and 0 wings or arms, and the character has 6 legs"));
  Scene animal = beast();
  Warnings warnings;
  EXPECT_THAT(error_of([&] { animate(animal, walker(), {}, warnings); }),
              HasSubstr("no humanoid found"));
}

}  // namespace
}  // namespace ossa
