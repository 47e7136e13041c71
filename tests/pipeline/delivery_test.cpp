#include <numeric>

#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/vrm/face.h"
#include "ossa/media/codec.h"
#include "ossa/model/pose.h"
#include "ossa/model/validate.h"
#include "ossa/pipeline/delivery/anim_only.h"
#include "ossa/pipeline/delivery/engine.h"
#include "ossa/pipeline/delivery/textures.h"
#include "ossa/runtime/skin.h"
#include "support/expect.h"

namespace ossa {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A chain of joints that a clip curls, with a triangle on each. Node 0 shows the mesh.
Scene chain(int joints, int influences = 1) {
  Scene scene{
      .nodes = {{.name = "skin", .mesh = 0, .skin = 0}}, .skins = {{}}, .clips = {{"curl"}}};
  std::vector<Vec3> positions;
  std::vector<std::uint32_t> first{0};
  std::vector<Influence> items;
  for (int j = 0; j < joints; ++j) {
    scene.nodes.push_back(
        {fmt::format("j{}", j), j == 0 ? none : j, {{0, 0.01f, 0}}, NodeKind::joint});
    scene.skins[0].joints.push_back(j + 1);
    scene.skins[0].inverse_binds.push_back(to_matrix({{0, -0.01f * (j + 1), 0}}));
    const std::array turns{Quat(), turn_about(axis_z, 0.01f)};
    scene.clips[0].channels.push_back({j + 1, Property::rotation, rotation_curve({0, 1}, turns)});
    for (const Vec3 corner : {axis_x, axis_y, axis_z}) {
      positions.push_back(0.01f * (corner + float(j) * axis_y));
      for (int k = 1; k <= influences; ++k) {
        items.push_back(
            {std::uint32_t((j + k) % joints), 2.0f * k / (influences * (influences + 1))});
      }
      first.push_back(items.size());
    }
  }
  std::vector<VertexIndex> corners(positions.size());
  std::iota(corners.begin(), corners.end(), 0);
  const Surface surface{.corners = corners, .positions = positions, .influences = {first, items}};
  scene.meshes = {{.name = "body", .surfaces = {surface}}};
  return scene;
}

void add_morph(Scene& scene, float rest_weight, bool played) {
  const MorphIndex morph = scene.morphs.size();
  scene.morphs.push_back({.name = fmt::format("m{}", morph), .rest_weight = rest_weight});
  scene.meshes[0].targets.push_back({morph});
  scene.meshes[0].surfaces[0].deltas.push_back({{0}, {Vec3(0, 0, 0.001f * (morph + 1))}});
  if (played) scene.clips[0].morph_channels.push_back({morph, {.times = {0, 1}, .values = {0, 1}}});
}

std::vector<Vec3> posed(const Scene& scene) {
  Skinner skinner(scene);
  std::vector<Vec3> positions(skinner.vertex_count());
  skinner.deform(world_matrices(scene, pose_at(scene, scene.clips[0], 1)),
                 morph_weights_at(scene, scene.clips.data(), 1), positions);
  return positions;
}

template <class Part>
std::vector<std::string> names_of(const std::vector<Part>& parts) {
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &Part::name);
  return names;
}

struct Delivery : testing::Test {
  Scene fitted(Scene scene, std::string_view engine) {
    fit_to_engine(scene, engine_named(engine), changes, warnings);
    validate(scene);
    return scene;
  }

  static void expect_same_pose(const Scene& a, const Scene& b) {
    const std::vector<Vec3> before = posed(a);
    const std::vector<Vec3> after = posed(b);
    ASSERT_EQ(after.size(), before.size());
    for (std::size_t i = 0; i < after.size(); ++i) EXPECT_TRUE(near(after[i], before[i]));
  }

  /// The pixel that a pair becomes, as image 0 of a scene with that material.
  Pixel halved(Pixel a, Pixel b, const Material& material) {
    Scene scene = textured(a, b, ImageFormat::png);
    scene.materials = {material};
    limit_textures(scene, {.longest_side = 1}, changes, warnings);
    return decode_image({scene.images[0].bytes.data(), scene.images[0].bytes.size()}).pixels.at(0);
  }

  static Scene textured(Pixel a, Pixel b, ImageFormat format) {
    Bitmap pair({2, 1});
    pair.pixels = {a, b};
    const std::string bytes = encode_image(pair, format);
    return {.textures = {{.image = 0}},
            .images = {{.bytes = std::vector(bytes.begin(), bytes.end())}}};
  }

  Changes changes;
  Warnings warnings;
};

TEST_F(Delivery, ASceneThatFitsIsLeftAlone) {
  for (const auto* engine : {"godot", "unity", "unreal", "bevy", "threejs", "vrm"}) {
    expect_same_pose(chain(5, 4), fitted(chain(5, 4), engine));
  }
  EXPECT_THAT(changes, IsEmpty());
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Delivery, TheStrongestInfluencesStayAndSumToOne) {
  const Scene scene = fitted(chain(8, 6), "unity");
  const auto kept = scene.meshes[0].surfaces[0].influences.of(0);
  ASSERT_EQ(kept.size(), 4);
  EXPECT_EQ(kept[0].joint, 6);
  EXPECT_FLOAT_EQ(kept[0].weight, 6 / 18.0f);
  EXPECT_THAT(changes.at(0).text, HasSubstr("14.3%"));
}

TEST_F(Delivery, TooManyJointsAreSharedAmongPiecesThatMoveAsBefore) {
  const Scene scene = fitted(chain(300, 2), "bevy");
  ASSERT_EQ(scene.skins.size(), 2);
  for (const Skin& skin : scene.skins) EXPECT_LE(skin.joints.size(), 256);
  expect_same_pose(chain(300, 2), scene);
}

TEST_F(Delivery, MorphsThatNoClipPlaysAreFrozenFirst) {
  Scene scene = chain(2);
  for (int i = 0; i < 70; ++i) add_morph(scene, 0.5f, i >= 60);
  const Scene result = fitted(scene, "bevy");
  EXPECT_EQ(result.meshes[0].targets.size(), 64);
  expect_same_pose(scene, result);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Delivery, APlayedMorphThatMustGoIsNamed) {
  Scene scene = chain(2);
  for (int i = 0; i < 65; ++i) add_morph(scene, 0, true);
  EXPECT_EQ(fitted(scene, "bevy").clips[0].morph_channels.size(), 64);
  EXPECT_THAT(warnings, ElementsAre(testing::EndsWith("no longer move m0")));
}

TEST_F(Delivery, AnAvatarsExpressionsStayOnTheirMorphs) {
  for (const char* extensions :
       {R"({"extensions":{"VRMC_vrm":{"expressions":{"custom":{"wink":{"morphTargetBinds":[
            {"node":0,"index":0,"weight":1},{"node":0,"index":10,"weight":0.5}]}}}}}})",
        R"({"extensions":{"VRM":{"blendShapeMaster":{"blendShapeGroups":[{"name":"wink","binds":[
            {"mesh":0,"index":0,"weight":100},{"mesh":0,"index":10,"weight":50}]}]}}}})"}) {
    Scene scene = chain(2);
    for (int i = 0; i < 65; ++i) add_morph(scene, 0, i > 0);
    scene.carried = gltf::carry(gltf::Json::parse(extensions), scene.nodes.size());
    const std::vector controls = gltf::expression_controls(fitted(scene, "bevy"));
    ASSERT_EQ(controls.size(), 1);
    EXPECT_THAT(controls[0].binds, ElementsAre(testing::FieldsAre(10, 0.5f)));
  }
}

TEST_F(Delivery, SeveralRootsGainOneAndNothingMoves) {
  Scene scene = chain(4);
  scene.nodes[3].parent = none;
  const Scene result = fitted(scene, "unreal");
  const NodeIndex root = find_node(result, "root");
  EXPECT_EQ(result.nodes[find_node(result, "j0")].parent, root);
  EXPECT_EQ(result.nodes[find_node(result, "j2")].parent, root);
  EXPECT_THAT(result.skins[0].joints, testing::Contains(root));
  expect_same_pose(scene, result);
}

TEST_F(Delivery, NamesFollowEachImportersRules) {
  Scene scene = chain(5);
  const std::array names{"Hips", "rig:Hips", "arm.L", "arm_L", "", "ARM_L"};
  for (int i = 0; i < 6; ++i) scene.nodes[i].name = names[i];
  EXPECT_THAT(names_of(fitted(scene, "threejs").nodes),
              ElementsAre("Hips", "rigHips", "armL", "arm_L", "joint_4", "ARM_L"));
  EXPECT_THAT(names_of(fitted(scene, "godot").nodes),
              ElementsAre("Hips", "rig_Hips", "arm_L_2", "arm_L", "joint_4", "ARM_L"));
  EXPECT_THAT(changes.back().renamed, testing::Contains(testing::Pair("arm.L", "arm_L_2")));
  EXPECT_THAT(names_of(fitted(scene, "unreal").nodes),
              ElementsAre("Hips", "Hips_2", "arm_L_2", "arm_L", "joint_4", "ARM_L_3"));
}

TEST_F(Delivery, GodotIsToldOfLoopsAndItsHintsAreWarnedOf) {
  Scene scene = chain(2);
  scene.clips = {{.name = "walk", .loop = true}, {.name = "Run_Loop", .loop = true}, {"a/b"}};
  scene.nodes[0].name = "body_rigid.001";
  EXPECT_THAT(names_of(fitted(scene, "godot").clips), ElementsAre("walk-loop", "Run_Loop", "a_b"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("\"rigid\"")));
}

TEST_F(Delivery, ClipsGetSafeAndDistinctFileNames) {
  const std::string long_name = std::string(79, 'a') + "歩く";
  const Scene scene{.clips = {{"../up"}, {"Walk"}, {"walk"}, {""}, {"a|b"}, {"a_b"}, {long_name}}};
  EXPECT_THAT(clip_file_names(scene),
              ElementsAre("___up", "Walk", "walk_2", "clip", "a_b_2", "a_b", std::string(79, 'a')));
}

TEST_F(Delivery, EachTextureIsScaledInItsOwnSpace) {
  constexpr Pixel black{0, 0, 0, 255};
  constexpr Pixel white{255, 255, 255, 255};
  EXPECT_EQ(halved(black, white, {.base_color_map = {0}})[0], 188);
  EXPECT_EQ(halved(black, white, {.occlusion_map = {0}})[0], 128);
  const Material coated{.carried = {R"({"extensions": {"KHR_materials_clearcoat":
                                        {"clearcoatNormalTexture": {"index": 0}}}})"}};
  for (const Material& material : {Material{.normal_map = {0}}, coated}) {
    EXPECT_EQ(halved({218, 128, 218, 255}, {37, 128, 218, 255}, material)[2], 255);
  }
  EXPECT_THAT(warnings, IsEmpty());
  halved(black, white, {.base_color_map = {0}, .occlusion_map = {0}});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("both colour and data")));
}

TEST_F(Delivery, OnlyImagesBeyondTheLimitsAreTouched) {
  Scene scene = textured({}, {}, ImageFormat::webp);
  scene.images.push_back({.name = "odd", .bytes = {'D', 'D', 'S'}});
  const Shared<char> before = scene.images[0].bytes;
  limit_textures(scene, {.longest_side = 2}, changes, warnings);
  EXPECT_TRUE(scene.images[0].bytes == before);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("\"odd\" is left as it is")));
  limit_textures(scene, {.webp = false}, changes, warnings);
  EXPECT_EQ(scene.images[0].mime_type, "image/png");
}

TEST_F(Delivery, AnimationAloneKeysTranslationOnlyWhereItChanges) {
  Scene scene = chain(3);
  add_morph(scene, 0, true);
  const Vec3 rest(0, 0.01f, 0);
  for (NodeIndex node = 1;
       const auto& keys : {std::array{rest, axis_x, rest}, std::array{rest, rest, rest},
                           std::array{axis_z, axis_z, axis_z}}) {
    scene.clips[0].channels.push_back(
        {node++, Property::translation, vector_curve({0, 0.5f, 1}, keys)});
  }
  keep_animation_only(scene, changes, warnings);
  validate(scene);
  EXPECT_THAT(scene.meshes, IsEmpty());
  EXPECT_THAT(names_of(scene.nodes), ElementsAre("j0", "j1", "j2"));
  const Clip& clip = scene.clips[0];
  ASSERT_EQ(clip.channels.size(), 5);
  EXPECT_EQ(clip.channels.back().curve.times.size(), 2);
  const Pose pose = pose_at(scene, clip, 0.5f);
  EXPECT_TRUE(near(pose[0].translation, axis_x));
  EXPECT_TRUE(near(pose[2].translation, axis_z));
  EXPECT_EQ(clip.morph_channels.size(), 1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("morphs")));
}

TEST_F(Delivery, AClipOfMorphsAloneStillKeysANode) {
  Scene scene = chain(1);
  add_morph(scene, 0, true);
  scene.clips[0].channels.clear();
  keep_animation_only(scene, changes, warnings);
  EXPECT_EQ(scene.clips[0].channels.size(), 1);
}

TEST_F(Delivery, AClipThatStaysAtRestKeepsItsLength) {
  Scene scene = chain(1);
  const std::vector keys(2, scene.nodes[1].rest.translation);
  scene.clips[0].channels = {{1, Property::translation, vector_curve({0, 3}, keys)}};
  keep_animation_only(scene, changes, warnings);
  EXPECT_EQ(time_range(scene.clips[0]).end_s, 3);
}

TEST_F(Delivery, ShapesOutlastExpressionsThatNoClipPlays) {
  Scene scene = chain(2);
  for (int i = 0; i < 70; ++i) add_morph(scene, 0, false);
  scene.morphs.back().kind = MorphKind::shape;
  EXPECT_THAT(fitted(scene, "bevy").meshes[0].targets,
              testing::Contains(testing::Field(&MorphTarget::morph, 69)));
  EXPECT_THAT(warnings, IsEmpty());
  for (int i = 0; i < 64; ++i) scene.morphs[i].kind = MorphKind::shape;
  fitted(scene, "bevy");
  EXPECT_THAT(warnings, ElementsAre(testing::EndsWith("no longer takes the shapes m69")));
}

TEST_F(Delivery, TemplatesFollowTheirMorphsAndImages) {
  Scene scene = chain(2);
  add_morph(scene, 0, false);
  scene.morphs[0].name = "body:heavy";
  const std::string webp = encode_image(Bitmap({2, 2}, {9, 9, 9, 255}), ImageFormat::webp);
  scene.images = {{.bytes = std::vector(webp.begin(), webp.end())}};
  scene.templates = {{"brute", {{"body:heavy", 1}}, {{"skin", "normal", 0}}}};
  EXPECT_EQ(fitted(scene, "godot").templates[0].shape[0].morph, "body_heavy");
  limit_textures(scene, {0, false}, changes, warnings);
  EXPECT_EQ(scene.images[0].mime_type, "image/png");
  keep_animation_only(scene, changes, warnings);
  EXPECT_THAT(scene.templates, IsEmpty());
}

TEST_F(Delivery, AnEngineThatSkinsOtherwiseIsWarnedOf) {
  Scene scene = chain(2);
  scene.skinning = Skinning::dual;
  fitted(scene, "unity");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("skinning is dual, but that of unity is linear")));
}

}  // namespace
}  // namespace ossa
