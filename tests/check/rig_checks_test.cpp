#include "check/planting.h"
#include "ossa/humanoid/presets.h"

namespace ossa {
namespace {

Scene with_node(std::string_view name, const std::function<void(Node&)>& change) {
  Scene scene = clean_walker();
  change(scene.nodes[find_node(scene, name)]);
  return scene;
}

/// Hangs the node from another, which comes before it, without moving it.
Scene reparented(Scene scene, std::string_view name, std::string_view parent) {
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  const NodeIndex node = find_node(scene, name), to = find_node(scene, parent);
  scene.nodes[node].parent = to;
  scene.nodes[node].rest = to_transform(inverse(world[to]) * world[node]);
  scene.clips.clear();
  return scene;
}

TEST(SkeletonCheck, FindsAMirroredJoint) {
  const CheckResult result =
      run_check(with_node("hand_l", [](Node& it) { it.rest.scale = {-1, 1, 1}; }), "skeleton");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.places[0].kind, "mirrored");
  EXPECT_EQ(result.places[0].joint, "hand_l");
}

TEST(SkeletonCheck, FindsUnevenScaleButAllowsItOnHelpers) {
  Scene scene = with_node("calf_twist_01_l", [](Node& it) { it.rest.scale = {1, 1.3f, 1}; });
  const CheckResult result = run_check(scene, "skeleton");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.places[0].joint, "calf_twist_01_l");
  scene.nodes[find_node(scene, "calf_twist_01_l")].drive.kind = Drive::Kind::half_angle;
  EXPECT_EQ(run_check(scene, "skeleton").status, Status::pass);
}

TEST(SkeletonCheck, FindsAMissingRole) {
  RoleMap roles = find_humanoid(clean_walker()).humanoid->roles;
  roles[Role::right_foot] = roles[Role::right_toes] = none;
  const CheckResult result =
      run_check(clean_walker(), "skeleton", {.humanoid = complete_humanoid(clean_walker(), roles)});
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_THAT(result.summary, HasSubstr("rightFoot"));
}

TEST(SkeletonCheck, OneFootOnTheRootFailsButAnIkRigOnlyWarns) {
  const Scene one = reparented(clean_walker(), "foot_l", "root");
  const CheckResult result = run_check(one, "skeleton");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_THAT(result.summary, HasSubstr("foot_l hangs from root"));
  EXPECT_EQ(run_check(reparented(one, "foot_r", "root"), "skeleton").status, Status::warn);
}

TEST(SkeletonCheck, FindsAWrongParentThatHidesTheRoles) {
  for (const auto& [joint, parent] : {std::pair("upperarm_l", "pelvis"), {"hand_r", "spine_03"}}) {
    const CheckResult result = run_check(reparented(clean_walker(), joint, parent), "skeleton");
    ASSERT_EQ(result.status, Status::fail);
    EXPECT_EQ(result.places[0].joint, joint);
  }
}

TEST(SkeletonCheck, FindsTwistJointsWithoutSkin) {
  const Scene& clean = clean_walker();
  const Scene scene = repainted(clean, Vec3(0), infinity, [&](Weights& weights) {
    Weights moved;
    for (const auto [joint, weight] : weights) {
      const bool idle = clean.nodes[joint].name == "lowerarm_twist_01_r";
      add_weight(moved, idle ? clean.nodes[joint].parent : joint, weight);
    }
    weights = moved;
  });
  const CheckResult result = run_check(scene, "skeleton");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.places[0].joint, "lowerarm_twist_01_r");
}

TEST(RestPoseCheck, EachPresetPassesAsItself) {
  for (const SkeletonFamily family : all_skeleton_families) {
    EXPECT_EQ(run_check(preset_skeleton(family), "rest_pose", {.family = family}).status,
              Status::pass);
  }
  EXPECT_EQ(run_check(clean_walker(), "rest_pose").status, Status::unchecked);
}

TEST(RestPoseCheck, FindsABoneThatPointsAwayAndAnotherFamilysAxes) {
  Scene scene = preset_skeleton(SkeletonFamily::vrm);
  const NodeIndex forearm = (*scene.declared_roles)[Role::right_lower_arm];
  scene.nodes[forearm].rest.rotation = turn_about(axis_y, radians(40));
  const CheckResult result = run_check(scene, "rest_pose", {.family = SkeletonFamily::vrm});
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.places[0].joint, scene.nodes[forearm].name);
  EXPECT_NEAR(result.value, 40, 0.1f);

  const CheckResult axes = run_check(preset_skeleton(SkeletonFamily::unreal), "rest_pose",
                                     {.family = SkeletonFamily::vrm});
  ASSERT_EQ(axes.status, Status::fail);
  EXPECT_EQ(axes.places[0].kind, "axes");
}

TEST(InsideCheck, FindsASkeletonInAnotherBodysMesh) {
  Scene scene = clean_walker();
  for (Surface& surface : scene.meshes[0].surfaces) {
    std::vector<Vec3> shorter = surface.positions.copy();
    for (Vec3& point : shorter) point *= 0.8f;
    surface.positions = shorter;
  }
  const CheckResult result =
      run_check(scene, "inside", {.humanoid = find_humanoid(clean_walker()).humanoid});
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_GT(result.places[0].position->y, 1);
}

}  // namespace
}  // namespace ossa
