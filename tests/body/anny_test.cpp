#include "ossa/body/anny/character.h"
#include "ossa/body/anny/influences.h"
#include "ossa/body/anny/inside.h"
#include "ossa/body/anny/measure.h"
#include "ossa/body/anny/wheel.h"
#include "ossa/media/codec.h"
#include "support/anny_wheel.h"
#include "support/expect.h"

namespace ossa::anny {
namespace {

/// The wheel's offsets are rounded to a tenth of a millimetre.
constexpr float rounding_m = 1e-4f;

Vec3 joint(const Phenotype& phenotype, std::string_view name) {
  return evaluate(tiny_anny(), phenotype).joints[bone_named(tiny_anny(), name)];
}

TEST(Anny, TargetsAreWeightedByTheProductOfTheirExtremes) {
  const Model& model = tiny_anny();
  const Identity body = evaluate(model, {.gender = 0.8f,
                                         .age = 0.9f,
                                         .muscle = 0.75f,
                                         .weight = 0.6f,
                                         .height = 0.75f,
                                         .african = 0.1f,
                                         .asian = 0.3f,
                                         .caucasian = 0});
  const Vec3 scale(1 + 0.1f * 0.8f * 0.5f, 1 + 0.2f * (0.75f - 0.25f), 1 + 0.5f * 0.2f);
  EXPECT_NEAR(body.lift_m, 0.8f * scale.y, rounding_m);
  EXPECT_NEAR(body.stature_m, 1.6f * scale.y, rounding_m) << "helpers do not count";
  ASSERT_EQ(body.points.size(), model.points.size());
  for (std::size_t p = 0; p < model.points.size(); ++p) {
    const Vec3 shift(0, body.lift_m, 0.01f * 0.75f);
    ASSERT_TRUE(near(body.points[p], model.points[p] * scale + shift, rounding_m)) << p;
  }
}

TEST(Anny, JointsFollowLocalChangesBothWays) {
  const Vec3 head = joint({}, "head");
  EXPECT_TRUE(near(joint({.local_changes = {{"head-trans-forward", 0.5f}}}, "head"),
                   head + 0.01f * axis_z));
  EXPECT_TRUE(
      near(joint({.local_changes = {{"head-trans-forward", -1}}}, "head"), head - 0.01f * axis_z));
  EXPECT_THAT(error_of([] { joint({.local_changes = {{"head", 1}}}, "head"); }),
              HasSubstr("try head-trans-forward"));
  EXPECT_TRUE(near(joint({.african = 0, .asian = 0, .caucasian = 0}, "head"), head));
}

TEST(Anny, OnlyAdultsAreMade) {
  EXPECT_THAT(error_of([] { parse_parameter("age=0.666"); }), HasSubstr("only adults"));
  EXPECT_THAT(error_of([] { evaluate(tiny_anny(), {.age = 0.5f}); }), HasSubstr("only adults"));
  EXPECT_EQ(parse_parameter("age=0.6666666666666666").value, adult_age);
  for (const Preset& preset : all_presets()) EXPECT_NO_THROW(check_ranges(with_preset({}, preset)));
  for (int seed = 0; seed < 500; ++seed) EXPECT_NO_THROW(check_ranges(random_phenotype(seed)));
  EXPECT_EQ(random_phenotype(1), random_phenotype(1));
  EXPECT_NE(random_phenotype(1), random_phenotype(2));
}

TEST(Anny, AStatureIsMetOrRefusedWithItsRange) {
  const Phenotype tall = with_stature(tiny_anny(), {}, 1.8f);
  EXPECT_NEAR(evaluate(tiny_anny(), tall).stature_m, 1.8f, 1e-5f);
  EXPECT_THAT(error_of([] { with_stature(tiny_anny(), {}, 1); }), HasSubstr("from 1.2"));
}

TEST(Anny, TheRigKeepsTheEyesAndBendsAllToesTogether) {
  const Model& model = tiny_anny();
  const auto parent_of = [&](const char* name) {
    return model.bones[model.bones[bone_named(model, name)].parent].name;
  };
  EXPECT_EQ(parent_of("eye.L"), "head");
  EXPECT_EQ(parent_of("toe1-1.R"), "toe3-1.R");
  EXPECT_THROW(bone_named(model, "breast.L"), Error);
  const VertexIndex on_jaw = quads_of(model, tongue_group)[0].points[0];
  EXPECT_EQ(model.weights[on_jaw], (Weights{{bone_named(model, "head"), 1}}));
}

TEST(Anny, AFifthWeightGoesToTheBoneThatMovesMostAlike) {
  Model model = tiny_anny();
  const auto on = [&](const char* name, float weight) {
    return JointWeight{bone_named(model, name), weight};
  };
  model.points[0] = {0.1f, 0, 0};
  model.weights[0] = {on("upperleg01.L", 0.25f), on("upperleg02.L", 0.125f), on("root", 0.25f),
                      on("upperleg01.R", 0.0625f), on("spine01", 0.3125f)};
  model.points[1] = Vec3(0);
  model.weights[1] = {on("upperleg01.L", 0.125f), on("upperleg02.L", 0.125f), on("root", 0.5f),
                      on("upperleg01.R", 0.125f), on("upperleg02.R", 0.125f)};
  limit_influences(model);
  EXPECT_EQ(model.weights[1].size(), 3) << "the midline treats both sides alike";
  EXPECT_THAT(model.weights[0],
              testing::ElementsAre(on("upperleg01.L", 0.375f), on("spine01", 0.3125f),
                                   on("root", 0.25f), on("upperleg01.R", 0.0625f)));
}

TEST(Anny, OnlyAJointOutsideTheSkinIsPulledIn) {
  Identity identity = evaluate(tiny_anny(), {});
  Warnings warnings;
  // The tubes' own joints lie on their ends, so all are put within the head.
  const Vec3 in_head = joint({}, "head") + 0.06f * axis_y;
  std::ranges::fill(identity.joints, in_head);
  identity.joints[1].x = 0.085f;
  pull_joints_inside(tiny_anny(), identity, warnings);
  EXPECT_EQ(identity.joints[0], in_head);
  EXPECT_TRUE(near(identity.joints[1], in_head + 0.079f * axis_x));
  EXPECT_THAT(warnings, testing::ElementsAre(testing::EndsWith("6.0 mm: spine05")));
}

TEST(Anny, MeasurementsMatchTheTubes) {
  const Measurements measured = measure(tiny_anny(), evaluate(tiny_anny(), {}));
  const auto named = [](std::span<const Length> lengths, std::string_view name) {
    return std::ranges::find(lengths, name, &Length::name)->metres;
  };
  EXPECT_NEAR(named(measured.lengths, "thigh"), 0.42f, rounding_m);
  EXPECT_NEAR(named(measured.girths, "calf"), 4 * 0.08f, rounding_m);
  EXPECT_NEAR(named(measured.girths, "waist"), 4 * 0.16f, 2 * rounding_m);
  const Measurements heavy = measure(tiny_anny(), evaluate(tiny_anny(), {.weight = 1}));
  EXPECT_NEAR(named(heavy.girths, "chest"), 2 * (0.2f + 0.3f), 2 * rounding_m);
  EXPECT_NEAR(heavy.volume_m3 / measured.volume_m3, 1.5f, 1e-3f);
  EXPECT_NEAR(measured.volume_m3, 0.0458f, 1e-5f) << "the sum of the tubes";
}

TEST(Anny, UnderclothesCoverChestAndHipsAndNotTheHands) {
  const Model& model = tiny_anny();
  const Bitmap texture = decode_image(model.skin_png);
  int clothed = 0;
  for (const Quad& quad : quads_of(model, body_group)) {
    const Vec3 at = mean_of(model.points, quad.points);
    const Vec2 texel = (model.uvs[quad.uvs[0]] + model.uvs[quad.uvs[2]]) / 2.0f * 256.0f;
    const Pixel color = texture.at(texel.x, texel.y);
    const bool is_cloth = color[2] > color[0];
    clothed += is_cloth;
    if (std::abs(at.y) < 0.1f || (at.y > 0.28f && at.y < 0.42f)) {
      EXPECT_TRUE(is_cloth) << at.y;
    }
    EXPECT_FALSE(is_cloth && (std::abs(at.x) > 0.25f || at.y < -0.2f));
  }
  EXPECT_GT(clothed, 50);
  EXPECT_TRUE(is_opaque(texture));
}

TEST(Anny, AFlattenedPatchIsClosedFacingAsBefore) {
  // Four quads round point 8.
  std::vector<Quad> quads{{{0, 1, 8, 7}}, {{1, 2, 3, 8}}, {{8, 3, 4, 5}}, {{7, 8, 5, 6}}};
  flatten_patch(quads, 8, 8);
  ASSERT_EQ(quads.size(), 3);
  EXPECT_THAT(quads[0].points, testing::ElementsAre(0, 1, 6, 7));
  EXPECT_THAT(quads[2].points, testing::ElementsAre(2, 3, 4, 5));
}

TEST(Anny, AFaultInTheWheelNamesItsFile) {
  const auto error_with = [](std::string_view name, const char* bytes) {
    std::vector<ZipMember> files = tiny_anny_files();
    for (ZipMember& file : files) {
      if (file.name.ends_with(name)) file.bytes = bytes;
    }
    return error_of([&] { read_wheel(write_zip(files, ZipPacking::stored)); });
  };
  EXPECT_THAT(error_with("jawOpen.target", "1 0 0 0\n99999 0 0 1"),
              HasSubstr("jawOpen.target: line 2"));
  EXPECT_THAT(error_with("rig.default.json", "{"), HasSubstr("rig.default.json: "));
  EXPECT_THAT(error_of([] { read_wheel(write_zip({})); }), HasSubstr("lacks the file"));
  const std::string cut_off = pack_model(tiny_anny()).substr(0, 1000);
  EXPECT_THAT(error_of([&] { unpack_model(cut_off); }), HasSubstr("fetch it again"));
}

}  // namespace
}  // namespace ossa::anny
