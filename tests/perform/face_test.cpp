#include "ossa/perform/face/face.h"

#include "ossa/body/mannequin.h"
#include "ossa/formats/gltf/carry.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/model/validate.h"
#include "support/allocations.h"
#include "support/bodies.h"
#include "support/expect.h"

namespace ossa::perform {
namespace {

using testing::ElementsAre;
using testing::FloatEq;

Scene with_morphs(std::initializer_list<const char*> names) {
  static const Scene mannequin = make_mannequin();
  Scene scene = mannequin;
  for (const char* name : names) {
    scene.meshes[0].targets.push_back({static_cast<MorphIndex>(scene.morphs.size())});
    scene.morphs.push_back({name});
    for (Surface& surface : scene.meshes[0].surfaces) surface.deltas.emplace_back();
  }
  return scene;
}

FaceState saying(Vowel vowel) {
  FaceState state;
  state.mouth[static_cast<int>(vowel)] = 1;
  return state;
}

struct Bound {
  Scene scene;
  Warnings warnings;
  Face face;
  Pose pose;

  explicit Bound(Scene character, const FaceOptions& options = {})
      : scene(std::move(character)),
        face(bind_face(scene, complete_humanoid(scene, *scene.declared_roles), options, warnings)),
        pose(rest_pose(scene).local) {}

  std::vector<float> weights(const FaceState& state) {
    std::vector<float> result(scene.morphs.size());
    EXPECT_EQ(allocations_in([&] { apply_face(face, state, pose, result); }), 0);
    return result;
  }
  FaceState showing(std::string_view name) const {
    return {.expressions = {{{find_expression(face, name), 1}}}};
  }
};

TEST(Face, DrivesVrmExpressionsThroughTheirBinds) {
  const auto avatar = [](std::string_view extension) {
    Scene scene = with_morphs({"0", "1", "2"});
    const auto shows_mesh = [](const Node& node) { return node.mesh != none; };
    std::string text = fmt::format(R"({{"extensions":{}}})", extension);
    const auto node = std::ranges::find_if(scene.nodes, shows_mesh) - scene.nodes.begin();
    while (text.find('@') != std::string::npos)
      text.replace(text.find('@'), 1, std::to_string(node));
    scene.carried = gltf::carry(gltf::Json::parse(text), scene.nodes.size());
    return Bound(scene);
  };
  Bound old = avatar(R"({"VRM":{"blendShapeMaster":{"blendShapeGroups":[
      {"presetName":"u","binds":[{"mesh":0,"index":2,"weight":80},{"mesh":0,"index":9}]},
      {"presetName":"joy","binds":[{"mesh":0,"index":0,"weight":100}]}]}}})");
  EXPECT_EQ(old.face.driver, MouthDriver::vrm);
  EXPECT_THAT(old.weights(saying(Vowel::ou)), ElementsAre(0, 0, FloatEq(0.8f)));
  EXPECT_THAT(old.weights(old.showing("Smiling")), ElementsAre(1, 0, 0));

  Bound modern = avatar(R"({"VRMC_vrm":{"expressions":{"preset":{
      "aa":{"isBinary":true,"morphTargetBinds":[{"node":@,"index":1,"weight":1}]},
      "blink":{"morphTargetBinds":[{"node":@,"index":2,"weight":1}]},
      "happy":{"overrideBlink":"block","morphTargetBinds":[{"node":@,"index":0,"weight":1}]}}}}})");
  EXPECT_THAT(modern.weights({.mouth = {0.6f}, .blink = 1}), ElementsAre(0, 1, 1));
  FaceState happy = modern.showing("happy");
  happy.blink = 1;
  EXPECT_THAT(modern.weights(happy), ElementsAre(1, 0, 0));
}

TEST(Face, FindsMorphsByTheirNames) {
  Bound visemes(with_morphs({"Hair_A", "s1.vrc_v_aa", "s2.vrc_v_ou", "jawOpen"}));
  EXPECT_EQ(visemes.face.driver, MouthDriver::visemes);
  EXPECT_THAT(visemes.weights(saying(Vowel::aa)), ElementsAre(0, 1, 0, 0));

  Bound arkit(with_morphs(
      {"head.JawOpen", "mouthPucker", "mouthStretch_L", "eyeBlinkLeft", "eyeBlinkRight"}));
  EXPECT_EQ(arkit.face.driver, MouthDriver::arkit);
  EXPECT_GT(arkit.weights(saying(Vowel::aa))[0], 3 * arkit.weights(saying(Vowel::ih))[0]);
  EXPECT_GT(arkit.weights(saying(Vowel::ou))[1], 0.5f);
  EXPECT_GT(arkit.weights(saying(Vowel::ih))[2], 0.2f);
  EXPECT_THAT(arkit.weights({.blink = 1}), ElementsAre(0, 0, 0, 1, 1));

  Bound plain(with_morphs({"mouthOpen", "BROW-mad.L", "BROW-mad.R", "Pose_A", "Pose_E"}));
  EXPECT_EQ(plain.face.driver, MouthDriver::mouth_open);
  EXPECT_THAT(plain.weights(saying(Vowel::oh)), ElementsAre(0.7f, 0, 0, 0, 0));
  EXPECT_THAT(plain.weights(plain.showing("furious")), ElementsAre(0, 1, 1, 0, 0));
  EXPECT_THAT(plain.weights(plain.showing("pose_e")), ElementsAre(0, 0, 0, 0, 1));
  EXPECT_EQ(find_expression(plain.face, "sad"), none);
}

TEST(Face, TakesAProfilesShapesFirst) {
  Bound bound(with_morphs({"mouthOpen", "gape"}), {.shapes = {{"aa", {{"gape", 0.5f}}}}});
  EXPECT_EQ(bound.face.driver, MouthDriver::profile);
  EXPECT_THAT(bound.weights(saying(Vowel::aa)), ElementsAre(0, 0.5f));
  EXPECT_THAT(error_of([] { Bound(with_morphs({"gape"}), {.shapes = {{"aa", {{"gap", 1}}}}}); }),
              HasSubstr("no morph \"gap\"; it has gape"));
}

TEST(Face, DropsAJawWhateverItsAxes) {
  Scene scene = with_morphs({});
  RoleMap& roles = *scene.declared_roles;
  roles[Role::jaw] = add_node(scene, {.name = "jaw",
                                      .parent = roles[Role::head],
                                      .rest = {.rotation = turn_about(axis_z, 2)},
                                      .kind = NodeKind::joint});
  EXPECT_EQ(Bound(scene).face.driver, MouthDriver::card) << "this jaw moves nothing";
  scene.meshes.push_back({"chin", {{.corners = {0, 1, 2}, .positions = {{}, {}, {}}}}});
  add_node(scene, {.parent = roles[Role::jaw], .mesh = 1});
  Bound bound(scene);
  const auto turned = [&] {
    return world_transforms(scene, bound.pose)[roles[Role::jaw]].rotation;
  };
  const Quat closed = turned();
  bound.weights(saying(Vowel::aa));
  EXPECT_EQ(bound.face.driver, MouthDriver::jaw);
  EXPECT_TRUE(near(to_rotation_vector(turned() * conjugate(closed)), radians(12) * axis_x, 0.01f));
}

TEST(Face, GetsACardOnceWhereThereIsNoMouth) {
  const Bound bound(with_morphs({}));
  validate(bound.scene);
  ASSERT_EQ(bound.face.driver, MouthDriver::card);
  const Surface& card = bound.scene.meshes.back().surfaces[0];
  const auto extent = [&](Vowel vowel) {
    const MorphDeltas& deltas = card.deltas[bound.face.vowels[static_cast<int>(vowel)][0].morph];
    const Mat4 world = world_matrices(bound.scene, bound.pose).back();
    Bounds bounds;
    for (const VertexIndex v : deltas.vertices) {
      bounds.add(transform_point(world, card.positions[v] + deltas.positions[v]));
    }
    return bounds;
  };
  const Vec3 chin = standard_bone(Role::jaw).tail;
  EXPECT_TRUE(near(extent(Vowel::ih).centre(), chin + Vec3(0, 0.03f, 0), 0.025f));
  EXPECT_GT(extent(Vowel::aa).size().y, 2 * extent(Vowel::ih).size().y);
  EXPECT_GT(extent(Vowel::ih).size().x, 2 * extent(Vowel::ou).size().x);

  EXPECT_EQ(Bound(bound.scene).scene.meshes.size(), 2);
  EXPECT_EQ(Bound(with_morphs({}), {.allow_card = false}).scene.meshes.size(), 1);
  EXPECT_THAT(Bound(without_skin(walker())).warnings, ElementsAre(HasSubstr("no face")));
}

}  // namespace
}  // namespace ossa::perform
