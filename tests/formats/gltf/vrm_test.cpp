#include "ossa/formats/gltf/vrm/vrm.h"

#include "formats/gltf/files.h"
#include "ossa/formats/gltf/carry.h"
#include "ossa/model/edit.h"
#include "ossa/model/humanoid.h"
#include "ossa/pipeline/vrma_face.h"
#include "support/posed.h"

namespace ossa::gltf {
namespace {

using testing::Contains;

const WriteOptions terms{
    .vrm_meta = {{"authors", "Ann"}, {"licenseUrl", "https://vrm.dev/licenses/1.0/"}}};

/// VRM's required bones and a thumb, named after their roles, with arms hanging at `droop_rad`.
Scene stick_figure(float droop_rad) {
  Scene scene;
  RoleMap& roles = scene.declared_roles.emplace();
  const auto add = [&](Role role, NodeIndex parent, Vec3 offset) {
    return roles[role] =
               add_node(scene, {std::string(role_name(role)), parent, {offset}, NodeKind::joint});
  };
  const NodeIndex hips = add(Role::hips, none, {0, 0.9f, 0});
  const NodeIndex spine = add(Role::spine, hips, {0, 0.1f, 0});
  add(Role::head, spine, {0, 0.5f, 0});
  for (const Limb& limb : all_limbs) {
    const float x = sign_of(limb.side);
    const Vec3 bone = limb.is_leg ? Vec3(0, -0.42f, 0) : Vec3(0.28f * x, 0, 0);
    const NodeIndex upper = limb.is_leg ? add(limb.upper, hips, {0.1f * x, 0, 0})
                                        : add(limb.upper, spine, {0.2f * x, 0.4f, 0});
    if (!limb.is_leg) scene.nodes[upper].rest.rotation = turn_about(axis_z, -x * droop_rad);
    add(limb.end, add(limb.lower, upper, bone), bone);
  }
  add(Role::left_thumb_metacarpal, roles[Role::left_hand], {0.02f, 0, 0.02f});
  const std::vector kick{Quat(), turn_about(axis_x, -0.6f)};
  scene.clips.push_back(
      {"kick", {{roles[Role::left_upper_leg], Property::rotation, rotation_curve({0, 1}, kick)}}});
  return scene;
}

std::string vrm_of(const Scene& scene, Warnings& warnings, const WriteOptions& options = terms) {
  return write_vrm(scene, "a.vrm", options, warnings)[0].bytes;
}

Vec3 place_of(const Scene& scene, Role role, const Clip* clip = nullptr, float time_s = 0) {
  return Vec3(posed_at(scene, clip, time_s).world[find_node(scene, role_name(role))][3]);
}

TEST(Vrm, RestsInATPoseWhileClipsPlayAsBefore) {
  const Scene scene = stick_figure(0.8f);
  Warnings warnings;
  const Scene avatar = read_bytes(vrm_of(scene, warnings));
  EXPECT_TRUE(near(place_of(avatar, Role::left_hand) - place_of(avatar, Role::left_upper_arm),
                   0.56f * axis_x, 1e-3f));
  for (const Role role : {Role::left_hand, Role::left_foot, Role::head}) {
    EXPECT_TRUE(near(place_of(avatar, role, avatar.clips.data(), 0.5f),
                     place_of(scene, role, scene.clips.data(), 0.5f)));
  }
}

TEST(Vrm, KeepsInBetweens) {
  Scene scene = stick_figure(0);
  scene.morphs = {{"smile"}};
  const Surface face{.corners = {0, 1, 2},
                     .positions = {axis_x, axis_y, axis_z},
                     .deltas = {{{0}, {axis_y}}, {{0}, {axis_x}}}};
  scene.meshes = {{"face", {face}, {{0, 0.5f}, {0, 1}}}};
  add_node(scene, {.name = "face", .mesh = 0});
  Warnings warnings;
  const Scene avatar = read_bytes(vrm_of(scene, warnings));
  EXPECT_TRUE(near(avatar.meshes.at(0).surfaces[0].deltas[0].positions[0], axis_y));
}

TEST(Vrm, HangsALooseFootFromItsShinAndAddsAMissingHand) {
  Scene scene = stick_figure(0);
  RoleMap& roles = *scene.declared_roles;
  Node& foot = scene.nodes[roles[Role::right_foot]];
  foot.rest.translation = place_of(scene, Role::right_foot);
  foot.parent = none;
  scene.clips[0].channels.push_back(
      {roles[Role::hips], Property::translation,
       vector_curve({0, 1}, std::vector<Vec3>{{0, 0.9f, 0}, {0, 0.8f, 0}})});
  roles[Role::right_hand] = none;
  std::vector<NodeIndex> kept;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (scene.nodes[n].name != "rightHand") kept.push_back(n);
  }
  select_nodes(scene, kept);

  Warnings warnings;
  const Scene avatar = read_bytes(vrm_of(scene, warnings));
  const RoleMap& written = avatar.declared_roles.value();
  EXPECT_EQ(avatar.nodes[written[Role::right_foot]].parent, written[Role::right_lower_leg]);
  EXPECT_NE(written[Role::right_hand], none);
  EXPECT_TRUE(near(place_of(avatar, Role::right_foot, avatar.clips.data(), 0.5f),
                   place_of(scene, Role::right_foot)));
  EXPECT_THAT(warnings, Contains(HasSubstr("rightFoot")));
  EXPECT_THAT(warnings, Contains(HasSubstr("rightHand")));
}

TEST(Vrm, GivesAFingerBoneTheOneBeforeIt) {
  Scene scene = stick_figure(0);
  RoleMap& roles = *scene.declared_roles;
  std::swap(roles[Role::left_thumb_metacarpal], roles[Role::left_thumb_proximal]);
  Warnings warnings;
  const Scene avatar = read_bytes(vrm_of(scene, warnings));
  const RoleMap& written = avatar.declared_roles.value();
  ASSERT_NE(written[Role::left_thumb_metacarpal], none);
  EXPECT_EQ(avatar.nodes[written[Role::left_thumb_proximal]].parent,
            written[Role::left_thumb_metacarpal]);
}

TEST(Vrm, WarnsOfAMirroredBone) {
  Scene scene = stick_figure(0);
  scene.nodes[(*scene.declared_roles)[Role::head]].rest.scale.x = -1;
  Warnings warnings;
  vrm_of(scene, warnings);
  EXPECT_THAT(warnings, Contains(HasSubstr("positive scales")));
}

TEST(Vrm, RefusesWhatIsNoHumanoid) {
  Warnings warnings;
  EXPECT_THAT(error_of([&] { vrm_of(Scene{.nodes = {{"box"}}}, warnings); }),
              HasSubstr("humanoid"));
}

/// Faces -Z. Node 16 shows a mesh with one morph, and nodes 17 to 19 are forked hair.
std::string version_0_file(std::string_view licence) {
  Scene scene = stick_figure(0);
  Json bones;
  for (Node& node : scene.nodes) {
    node.rest.translation *= Vec3(-1, 1, -1);
    const bool thumb = node.name == "leftThumbMetacarpal";
    bones.push(object(
        {{"bone", thumb ? "leftThumbProximal" : node.name}, {"node", bones.items().size()}}));
  }
  scene.declared_roles.reset();
  scene.materials.push_back({"skin"});
  scene.morphs.push_back({"grin"});
  scene.meshes.push_back({"face",
                          {{.corners = {0, 1, 2},
                            .material = 0,
                            .positions = {axis_x, axis_y, axis_z},
                            .deltas = {{{0}, {axis_y}}}}},
                          {{0}}});
  add_node(scene, {.name = "face", .mesh = 0});
  add_node(scene, {"hair", 2, {0.1f * axis_y}});
  add_node(scene, {"lock_a", 17, {0.1f * axis_x}});
  add_node(scene, {"lock_b", 17, {0.1f * axis_z}});
  Json vrm = Json::parse(R"({"meta":{"title":"Old","author":"Bo","commercialUssageName":"Disallow"},
    "firstPerson":{"firstPersonBoneOffset":{"x":0,"y":0.25,"z":0.5},"lookAtTypeName":"BlendShape",
                   "meshAnnotations":[{"mesh":0,"firstPersonFlag":"ThirdPersonOnly"}]},
    "blendShapeMaster":{"blendShapeGroups":[{"name":"Joy","presetName":"joy","binds":[{"mesh":0,"index":0,"weight":100}],
      "materialValues":[{"materialName":"skin","propertyName":"_Color","targetValue":[0,0,0,1]}]}]},
    "secondaryAnimation":{"boneGroups":[{"bones":[17],"stiffiness":2,"center":-1,"colliderGroups":[0]}],
      "colliderGroups":[{"node":2,"colliders":[{"radius":0.25,"offset":{"x":1,"y":2,"z":3}}]}]},
    "materialProperties":[{"shader":"VRM/MToon","floatProperties":{"_OutlineWidth":50,"_OutlineWidthMode":2,"_CullMode":0},
      "keywordMap":{"_ALPHATEST_ON":true}}]})");
  vrm.at("meta").set("licenseName", licence);
  vrm.at("humanoid").set("humanBones", bones);
  scene.carried = carry(object({{"extensions", object({{"VRM", vrm}})}}), scene.nodes.size());
  return glb_of(scene);
}

TEST(Vrm, Version0IsReadAsItStands) {
  Warnings warnings;
  const Scene scene = read_bytes(version_0_file("CC_BY"), &warnings);
  EXPECT_EQ(scene.declared_roles.value()[Role::left_thumb_metacarpal],
            find_node(scene, "leftThumbMetacarpal"));
  EXPECT_LT(place_of(scene, Role::left_hand).x, 0);
  EXPECT_TRUE(warnings.empty());
  read_bytes(version_0_file("CC_BY_ND"), &warnings);
  EXPECT_THAT(warnings, Contains(HasSubstr("forbid modification")));
}

TEST(Vrm, Version0IsMigrated) {
  Warnings warnings;
  const std::string file = vrm_of(read_bytes(version_0_file("CC_BY_NC")), warnings, {});
  EXPECT_TRUE(near(place_of(read_bytes(file), Role::left_hand), {0.76f, 1.4f, 0}));
  const Json json = json_of(file);
  const std::pair<std::string_view, std::string_view> expected[] = {
      {"/extensions/VRM", ""},
      {"/extensions/VRMC_vrm/meta/authors", R"(["Bo"])"},
      {"/extensions/VRMC_vrm/meta/modification", R"("allowModificationRedistribution")"},
      {"/extensions/VRMC_vrm/meta/commercialUsage", ""},
      {"/extensions/VRMC_vrm/expressions/preset/happy/morphTargetBinds",
       R"([{"node":16,"index":0,"weight":1}])"},
      {"/extensions/VRMC_vrm/expressions/preset/happy/materialColorBinds/0/type", R"("color")"},
      {"/extensions/VRMC_vrm/firstPerson/meshAnnotations",
       R"([{"node":16,"type":"thirdPersonOnly"}])"},
      {"/extensions/VRMC_vrm/lookAt/offsetFromHeadBone", "[0,0.25,-0.5]"},
      {"/extensions/VRMC_springBone/colliders/0/shape/sphere/offset", "[1,2,-3]"},
      {"/extensions/VRMC_springBone/springs/0/joints/1/node", "18"},
      {"/extensions/VRMC_springBone/springs/1/joints/0/node", "19"},
      {"/extensions/VRMC_springBone/springs/*/joints/*/stiffness", "222"},
      {"/materials/0/alphaMode", R"("MASK")"},
      {"/materials/0/doubleSided", "true"},
      {"/materials/0/extensions/VRMC_materials_mtoon/outlineWidthFactor", "0.25"},
  };
  for (const auto& [pointer, text] : expected) EXPECT_EQ(text_at(json, pointer), text) << pointer;

  const Json again = json_of(vrm_of(read_bytes(file), warnings, {}));
  for (const char* pointer : {"/extensions", "/materials", "/nodes/*/translation"}) {
    EXPECT_EQ(text_at(again, pointer), text_at(json, pointer));
  }
}

TEST(Vrma, KeepsMotionAndGivesMorphsTheirExpressionsName) {
  Scene scene = read_bytes(version_0_file("CC0"));
  scene.clips[0].morph_channels.push_back({0, {Interpolation::linear, {0, 0.25f, 1}, {0, 1, 0}}});
  Warnings warnings;
  const std::string file = write_vrma(scene, "a.vrma", {}, warnings)[0].bytes;
  EXPECT_NE(text_at(json_of(file), "/extensions/VRMC_vrm_animation/expressions/preset/happy"), "");
  const Scene motion = read_bytes(file);
  ASSERT_EQ(motion.morphs.size(), 1);
  EXPECT_EQ(motion.morphs[0].name, "happy");
  EXPECT_EQ(find_node(motion, "happy"), none);
  EXPECT_EQ(sample_scalar(motion.clips[0].morph_channels.at(0).curve, 0.25f), 1);
  EXPECT_TRUE(near(place_of(motion, Role::left_foot, motion.clips.data(), 0.5f),
                   Vec3(-1, 1, -1) * place_of(scene, Role::left_foot, scene.clips.data(), 0.5f)));
  EXPECT_THAT(warnings, Contains(HasSubstr("meshes are left out")));
}

Scene vrma_with(std::vector<Morph> morphs, const Curve& curve, Warnings& warnings) {
  Scene scene = stick_figure(0);
  scene.morphs = std::move(morphs);
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    scene.clips[0].morph_channels.push_back({m, curve});
  }
  return read_bytes(write_vrma(scene, "a.vrma", {}, warnings)[0].bytes);
}

TEST(Vrma, HoldsNoGazeExpressionAndNoWeightAboveOne) {
  Warnings warnings;
  const Scene motion =
      vrma_with({{"lookUp"}, {"aa"}}, {Interpolation::linear, {0, 1}, {0, 2}}, warnings);
  ASSERT_EQ(motion.morphs.size(), 1);
  EXPECT_EQ(std::ranges::max(motion.clips[0].morph_channels.at(0).curve.values), 1);
  EXPECT_THAT(warnings, Contains(HasSubstr("lookUp is left out")));
  EXPECT_THAT(warnings, Contains(HasSubstr("aa is held between 0 and 1")));
}

TEST(Vrma, MovesTheMorphsThatAnAvatarBindsToItsExpressions) {
  Warnings warnings;
  const std::string old = version_0_file("CC0");
  for (const Scene& avatar : {read_bytes(old), read_bytes(vrm_of(read_bytes(old), warnings, {}))}) {
    Scene motion =
        vrma_with({{"happy"}, {"sad"}}, {Interpolation::linear, {0, 1}, {0, 1}}, warnings);
    RetargetReport report;
    Clip made;
    add_vrma_face(take_vrma_face(motion, avatar).value(), motion.clips[0], {}, report, made);
    ASSERT_EQ(made.morph_channels.size(), 1);
    EXPECT_EQ(avatar.morphs[made.morph_channels[0].morph].name, "grin");
    EXPECT_FLOAT_EQ(sample_scalar(made.morph_channels[0].curve, 0.25f), 0.25f);
    EXPECT_THAT(report.warnings, Contains(HasSubstr("no morph for sad")));
  }
}

}  // namespace
}  // namespace ossa::gltf
