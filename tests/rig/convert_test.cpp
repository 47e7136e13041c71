#include "ossa/rig/convert/convert.h"

#include "ossa/humanoid/find.h"
#include "ossa/humanoid/reference.h"
#include "ossa/model/shape.h"
#include "ossa/model/validate.h"
#include "ossa/pipeline/conform_rig.h"
#include "ossa/rig/convert/placement.h"
#include "support/expect.h"
#include "support/posed.h"
#include "support/rigs.h"
#include "support/sample_scene.h"

namespace ossa {
namespace {

using enum Role;

/// A rig under a scaled holder, in an A-pose, with a clip that turns every joint and
/// a shape that moves every joint.
Scene foreign_rig(std::string_view family) {
  TestRig rig = build_rig(rig_family(family), {.arm_drop_rad = 0.7f});
  Scene& scene = rig.scene;
  scene.declared_roles = rig.roles;
  std::mt19937 random = seeded(3);
  Clip clip{.name = "flail"};
  Morph shape{.name = "tall", .kind = MorphKind::shape};
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    Node& node = scene.nodes[n];
    if (node.mesh != none) continue;
    const std::array turns{node.rest.rotation, node.rest.rotation * random_turn(random, 0.1f)};
    clip.channels.push_back({n, Property::rotation, rotation_curve({0, 1}, turns)});
    shape.joint_offsets.push_back({n, 0.1f * node.rest.translation});
  }
  scene.clips = {clip};
  scene.morphs = {shape};
  const NodeIndex holder = add_node(scene, {.name = "holder", .rest = {.scale = Vec3(0.9f)}});
  for (NodeIndex n = 0; n < holder; ++n) {
    if (scene.nodes[n].parent == none) scene.nodes[n].parent = holder;
  }
  sort_parents_first(scene);
  return scene;
}

ConvertReport convert(Scene& scene, SkeletonFamily family) {
  ConvertReport report =
      convert_rig(scene, complete_humanoid(scene, *scene.declared_roles), family);
  validate(scene);
  return report;
}

/// The furthest that any vertex of `after` is from where `placement` puts it in `before`.
float skin_error(const Scene& before, const Scene& after, int clip, float time_s,
                 const Transform& placement = {}) {
  const auto points = [&](const Scene& scene) {
    return posed_at(scene, clip == none ? nullptr : &scene.clips[clip], time_s).points;
  };
  const std::vector<SkinPoint> old = points(before);
  const std::vector<SkinPoint> now = points(after);
  float worst = old.empty() || old.size() != now.size() ? infinity : 0;
  for (std::size_t v = 0; v < old.size() && worst < infinity; ++v) {
    worst = std::max(worst, distance(transform_point(placement, old[v].position), now[v].position));
  }
  return worst;
}

/// The rig under the preset's own local rotations, bound by name as an engine would.
std::vector<Transform> in_preset_pose(const Scene& scene, const Scene& preset) {
  Pose pose = rest_pose(scene).local;
  for (const Node& joint : preset.nodes) {
    const NodeIndex node = find_node(scene, joint.name);
    if (node != none) pose[node].rotation = joint.rest.rotation;
  }
  return world_transforms(scene, pose);
}

class ConvertFamily : public testing::TestWithParam<std::pair<const char*, SkeletonFamily>> {};

TEST_P(ConvertFamily, BecomesThePresetAndLooksAsBefore) {
  const auto [name, family] = GetParam();
  const Scene before = foreign_rig(name);
  Scene scene = before;
  const ConvertReport report = convert(scene, family);
  EXPECT_LT(skin_error(before, scene, none, 0), 1e-5f);
  EXPECT_LT(skin_error(before, scene, 0, 0.37f), 1e-3f);

  const Scene preset = preset_skeleton(family);
  for (const Role role : all_roles) {
    const NodeIndex model = (*preset.declared_roles)[role];
    ASSERT_TRUE(report.body.has(role) || !(is_core(role) || role <= head)) << role_name(role);
    if (model == none || !report.body.has(role)) continue;
    const Node& node = scene.nodes[report.body[role]];
    const NodeIndex parent = preset.nodes[model].parent;
    EXPECT_EQ(node.name, preset.nodes[model].name);
    EXPECT_EQ(node.parent, parent == none ? none : find_node(scene, preset.nodes[parent].name));
    EXPECT_EQ(node.rest.scale, Vec3(1));
  }
  const std::vector<Transform> posed = in_preset_pose(scene, preset);
  for (const Limb& limb : all_limbs) {
    const auto [root, middle, end] = limb_joints(report.body, limb, posed);
    EXPECT_LT(degrees(angle_between(middle - root, limb_axis(limb))), 3);
    EXPECT_LT(degrees(angle_between(end - middle, limb_axis(limb))), 4);
  }

  Scene tall_before = before;
  set_shape(tall_before, parse_shape("tall"));
  set_shape(scene, parse_shape("tall"));
  const NodeIndex hand = (*before.declared_roles)[left_hand];
  EXPECT_TRUE(near(Vec3(posed_at(tall_before, nullptr, 0).world[hand][3]),
                   Vec3(posed_at(scene, nullptr, 0).world[report.remap[hand]][3]), 1e-4f));
}

INSTANTIATE_TEST_SUITE_P(Rigs, ConvertFamily,
                         testing::Values(std::pair("mixamo", SkeletonFamily::unreal),
                                         std::pair("biped", SkeletonFamily::unreal),
                                         std::pair("loose_feet", SkeletonFamily::godot),
                                         std::pair("genesis8", SkeletonFamily::mixamo),
                                         std::pair("bandai_namco", SkeletonFamily::vrm)),
                         [](const auto& it) { return it.param.first; });

TEST(ConvertRig, NamesTwistJointsAndKeepsExtras) {
  Scene scene = foreign_rig("genesis8");
  const NodeIndex hips_node = (*scene.declared_roles)[hips];
  add_node(scene, {.name = "head", .parent = hips_node, .kind = NodeKind::joint});
  const ConvertReport report = convert(scene, SkeletonFamily::unreal);
  const NodeIndex twist = find_node(scene, "lowerarm_twist_01_l");
  ASSERT_NE(twist, none);
  EXPECT_EQ(scene.nodes[twist].parent, report.body[left_lower_arm]);
  EXPECT_EQ(find_node(scene, "head"), report.body[head]);
  EXPECT_THAT(report.kept, testing::Contains("head_2"));
  EXPECT_THAT(report.removed, testing::Contains("holder"));
}

TEST(ConvertRig, OrientsPlainJointsThatHaveNoSkin) {
  TestRig rig = build_rig(rig_family("smpl"), {.arm_drop_rad = 0.9f, .skinned = false});
  rig.scene.declared_roles = rig.roles;
  const Humanoid body = convert(rig.scene, SkeletonFamily::unreal).body;
  EXPECT_EQ(rig.scene.nodes[0].name, "root");
  EXPECT_TRUE(near(unit(rig.scene.nodes[body[left_lower_arm]].rest.translation), axis_y, 1e-3f));
}

TEST(ConvertRig, ChangesNothingTheSecondTime) {
  Scene scene = foreign_rig("mixamo");
  convert(scene, SkeletonFamily::unreal);
  const Scene once = scene;
  const ConvertReport report = convert(scene, SkeletonFamily::unreal);
  EXPECT_TRUE(report.added.empty() && report.removed.empty());
  for (std::size_t n = 0; n < once.nodes.size(); ++n) {
    EXPECT_LT(angle_between(once.nodes[n].rest.rotation, scene.nodes[n].rest.rotation), 1e-3f);
  }
}

TEST(PlaceScene, MovesEverythingAndLeavesNoScaleOnAJoint) {
  Scene before = sample_scene(4);
  before.clips[0].ground_velocity = axis_x;
  Scene scene = before;
  const Transform placement{{1, 2, 3}, turn_about(axis_y, 0.6f), Vec3(2.5f)};
  place_scene(scene, placement);
  validate(scene);
  EXPECT_LT(skin_error(before, scene, none, 0, placement), 1e-4f);
  for (const int clip : {0, 1}) {
    for (const float time_s : times_within(before.clips[clip], 4)) {
      EXPECT_LT(skin_error(before, scene, clip, time_s, placement), 2e-3f);
    }
  }
  EXPECT_TRUE(near(scene.clips[0].ground_velocity, transform_vector(placement, axis_x)));
  EXPECT_EQ(scene.nodes[find_node(scene, "rig")].rest.scale, Vec3(1));
  EXPECT_EQ(scene.nodes[find_node(scene, "root")].rest.scale, Vec3(1));
}

TEST(ConformRig, SetsHeightAndFacingAndDoubtsAWrongUnit) {
  Scene scene = foreign_rig("mixamo");
  place_scene(scene, {.rotation = turn_about(axis_y, pi), .scale = Vec3(100)});
  Warnings warnings;
  Scene giant = scene;
  conform_rig(giant, {.skeleton = SkeletonFamily::unreal}, {}, warnings);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("--height"), HasSubstr("--facing -Z")));

  warnings.clear();
  conform_rig(scene, {1.5f, SkeletonFamily::unreal}, {.facing = -axis_z}, warnings);
  EXPECT_THAT(warnings, testing::IsEmpty());
  EXPECT_NEAR(posed_bounds(scene, rest_pose(scene).local).size().y, 1.5f, 1e-4f);
  EXPECT_GT(posed_at(scene, nullptr, 0).world[find_node(scene, "hand_l")][3].x, 0.2f);
}

}  // namespace
}  // namespace ossa
