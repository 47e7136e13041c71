#include "ossa/formats/rig_notes.h"

#include "formats/fbx/ascii_file.h"
#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "ossa/formats/io.h"
#include "ossa/model/pose.h"
#include "ossa/runtime/skin.h"

namespace ossa {
namespace {

using testing::Contains;
using testing::ElementsAre;

enum : NodeIndex { rig, upper, lower, helper, socket };

/// An arm with one of everything that mending and shaping add. Both clips bend it, widen its helper
/// and key its corrective.
Scene mended_arm() {
  Scene scene{.skinning = Skinning::blend};
  scene.nodes = {{.name = "rig"},
                 {"upper", rig, {axis_y}, NodeKind::joint},
                 {"lower", upper, {0.3f * axis_x}, NodeKind::joint},
                 {"helper", lower, {}, NodeKind::joint},
                 {.name = "grip", .parent = lower, .rest = {0.2f * axis_x}, .is_socket = true},
                 {.name = "skin", .mesh = 0, .skin = 0}};
  scene.nodes[helper].drive = {Drive::Kind::half_angle, 0.5f};
  const Vec3 elbow(0.3f, 1, 0);
  scene.skins = {
      {.joints = {upper, lower, helper},
       .inverse_binds = {to_matrix({-axis_y}), to_matrix({-elbow}), to_matrix({-elbow})}}};
  const Surface surface{
      .corners = {0, 1, 2},
      .positions = {elbow + 0.05f * axis_y, elbow + 0.05f * axis_z, elbow - 0.05f * axis_y},
      .influences = {{0, 2, 4, 5}, {{0, 0.5f}, {1, 0.5f}, {0, 0.4f}, {2, 0.6f}, {2, 1}}},
      .deltas = {{{0}, {0.02f * axis_z}}, {{1}, {0.01f * axis_x}}},
      .dual_shares = {1, 0.25f, 0}};
  scene.meshes = {{"skin", {surface}, {{0}, {1}}}};
  scene.morphs = {
      {"tall", MorphKind::shape, 0, {{lower, {0.04f, 0, 0}}}},
      {"bent", MorphKind::corrective, 0, {}, {{lower, turn_about(axis_z, 2), 1.5f, upper}}}};
  for (const float angle : {2.0f, 1.0f}) {
    const std::array turns{Quat(), turn_about(axis_z, angle)};
    const std::array widths{Vec3(1), Vec3(1, 1 + 0.15f * angle, 1)};
    scene.clips.push_back({fmt::format("bend{}", angle),
                           {{lower, Property::rotation, rotation_curve({0, 1}, turns)},
                            {helper, Property::scale, vector_curve({0, 1}, widths)}},
                           {{1, {.times = {0, 1}, .values = {0, angle / 2}}}}});
  }
  return scene;
}

std::vector<Vec3> skinned(const Scene& scene, int clip) {
  Skinner skinner(scene);
  std::vector<Vec3> positions(skinner.vertex_count());
  skinner.deform(world_matrices(scene, pose_at(scene, scene.clips.at(clip), 0.8f)),
                 morph_weights_at(scene, &scene.clips[clip], 0.8f), positions);
  return positions;
}

class RigRoundTrip : public testing::TestWithParam<std::string> {
 public:
  Warnings warnings;

  void SetUp() override {
    if (GetParam() != "fbx" && !exists(program_beside_this("ossa-usd"))) {
      GTEST_SKIP() << "the USD helper is not built";
    }
  }
  Scene round_trip(const Scene& scene) {
    const TemporaryFolder folder;
    const Path path = folder / ("a." + GetParam());
    write_files(encode_scene(scene, path, {}, warnings));
    return read_scene(path, {}, warnings);
  }
};

TEST_P(RigRoundTrip, AMendedAndShapedRigKeepsWorking) {
  const Scene before = mended_arm(), after = round_trip(before);
  EXPECT_EQ(after.nodes[find_node(after, "helper")].drive, before.nodes[helper].drive);
  EXPECT_TRUE(after.nodes[find_node(after, "grip")].is_socket);
  ASSERT_EQ(after.morphs.size(), 2);
  const Morph &tall = after.morphs[0], &bent = after.morphs[1];
  EXPECT_EQ(tall.kind, MorphKind::shape);
  EXPECT_EQ(tall.joint_offsets.at(0).node, find_node(after, "lower"));
  EXPECT_TRUE(near(tall.joint_offsets[0].offset, {0.04f, 0, 0}));
  EXPECT_EQ(bent.kind, MorphKind::corrective);
  const PoseDriver driver = bent.driver.value_or(PoseDriver());
  EXPECT_EQ(driver.node, find_node(after, "lower"));
  EXPECT_EQ(driver.relative_to, find_node(after, "upper"));
  EXPECT_EQ(driver.rotation, turn_about(axis_z, 2));
  EXPECT_EQ(driver.radius_rad, 1.5f);
  for (const int clip : {0, 1}) {
    const std::vector<Vec3> wanted = skinned(before, clip), found = skinned(after, clip);
    for (int v = 0; v < 3; ++v) EXPECT_TRUE(near(found.at(v), wanted[v], 1e-4f));
  }
}

TEST_P(RigRoundTrip, TheSkinningRuleIsKept) {
  Scene scene = mended_arm();
  for (const Skinning rule : {Skinning::linear, Skinning::dual, Skinning::blend}) {
    scene.skinning = rule;
    const Scene after = round_trip(scene);
    EXPECT_EQ(after.skinning, rule);
    EXPECT_EQ(after.meshes[0].surfaces[0].dual_shares.size(), rule == Skinning::blend ? 3 : 0);
  }
}

TEST_P(RigRoundTrip, WeightsThatDoNotSumToOneAreNoted) {
  Scene scene = mended_arm();
  EXPECT_TRUE(round_trip(scene).meshes[0].surfaces[0].influences.stated_sums.empty());
  Influences& influences = scene.meshes[0].surfaces[0].influences;
  std::vector<Influence> items = influences.items.copy();
  items.back().weight = 0.5f;
  influences.items = items;
  const Influences after = round_trip(scene).meshes[0].surfaces[0].influences;
  EXPECT_THAT(after.stated_sums.copy(), ElementsAre(1, 1, 0.5f));
  EXPECT_EQ(after.items.back().weight, 1);
}

TEST_P(RigRoundTrip, PatchesAndTemplatesAreNamedAsLost) {
  Scene scene = mended_arm();
  scene.patches = {"arm"};
  scene.templates = {{"giant", {{"tall", 1}}}};
  round_trip(scene);
  EXPECT_THAT(warnings, Contains(AllOf(HasSubstr("body templates"), HasSubstr("patches"))));
}

INSTANTIATE_TEST_SUITE_P(Formats, RigRoundTrip, testing::Values("fbx", "usda"));

TEST(RigNotes, JointOffsetsFollowAScaleThatFbxCancels) {
  Scene scene = mended_arm();
  scene.nodes[rig].rest.scale = Vec3(100);
  Warnings warnings;
  const Scene after = read_valid_fbx(write_fbx(scene, "a.fbx", {}, warnings).at(0).bytes);
  const auto [node, offset] = after.morphs.at(0).joint_offsets.at(0);
  EXPECT_NEAR(offset.x / after.nodes[node].rest.translation.x, 0.04f / 0.3f, 1e-5f);
}

TEST(RigNotes, ADamagedNoteOrAMissingJointIsAWarning) {
  Scene scene = mended_arm();
  RigNotes notes = rig_notes_of(scene);
  notes.nodes[lower] = "{cut off";
  scene.morphs = {{"tall"}, {"bent"}};
  Warnings warnings;
  apply_rig_notes(notes, scene, warnings);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("node \"lower\" is not read"),
                                    HasSubstr("\"tall\" moves or follows joints"),
                                    HasSubstr("\"bent\" moves or follows joints")));
  EXPECT_EQ(scene.morphs[1].kind, MorphKind::corrective);
  EXPECT_FALSE(scene.morphs[1].driver);
}

}  // namespace
}  // namespace ossa
