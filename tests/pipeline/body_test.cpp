#include "ossa/pipeline/body.h"

#include "ossa/base/temporary.h"
#include "ossa/check/twist_error.h"
#include "ossa/formats/io.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/shape.h"
#include "support/anny_wheel.h"
#include "support/expect.h"
#include "support/posed.h"

namespace ossa {
namespace {

Scene body_of(const BodyOptions& options) {
  Warnings warnings;
  return make_body(tiny_anny(), options, warnings).scene;
}

Scene through_glb(const Scene& scene) {
  const TemporaryFolder folder;
  Warnings warnings;
  write_files(encode_scene(scene, folder / "a.glb", {}, warnings));
  EXPECT_THAT(warnings, testing::IsEmpty());
  return read_scene(folder / "a.glb", {}, warnings);
}

/// The farthest that a vertex or node of one scene is from the other's.
float gap_m(const Scene& a, const Scene& b) {
  const Posed first = posed_at(a, nullptr, 0);
  const Posed second = posed_at(b, nullptr, 0);
  float gap = 0;
  for (std::size_t v = 0; v < first.points.size(); ++v) {
    gap = std::max(gap, distance(first.points[v].position, second.points.at(v).position));
  }
  for (std::size_t n = 0; n < a.nodes.size(); ++n) {
    gap = std::max(gap, distance(first.world[n][3], second.world.at(n)[3]));
  }
  return gap;
}

TEST(Body, AFileSaysHowToFindItsBaseVerticesAgain) {
  const Scene scene = through_glb(body_of({.random_seed = 3,
                                           .parameters = {{"head-trans-forward", 0.3f}},
                                           .morphs = {&anny::preset_named("heavy")}}));
  const anny::Recipe recipe = anny::recorded_recipe(scene.meshes[0]).value();
  EXPECT_EQ(recipe.body.gender, anny::random_phenotype(3).gender);
  EXPECT_EQ(recipe.morphs.at("heavy"), with_preset(recipe.body, anny::preset_named("heavy")));
  const anny::Identity identity = evaluate(tiny_anny(), recipe.body);
  for (const Surface& surface : scene.meshes[0].surfaces) {
    const std::vector<VertexIndex> points = anny::base_vertices(surface);
    ASSERT_EQ(points.size(), surface.positions.size());
    for (std::size_t v = 0; v < points.size(); ++v) {
      ASSERT_TRUE(near(surface.positions[v], identity.points[points[v]]));
    }
  }
}

TEST(Body, AFaultyRecipeIsRefused) {
  const auto error_for = [](const char* json) {
    return error_of([&] { anny::recorded_recipe({.carried = {json}}); });
  };
  EXPECT_EQ(anny::recorded_recipe({}), std::nullopt);
  EXPECT_THAT(error_for(R"({"extras": {"anny": 1}})"), HasSubstr("extras.anny"));
  EXPECT_THAT(error_for(R"({"extras": {"anny": {"version": 2}}})"), HasSubstr("update Ossa"));
  EXPECT_THAT(error_for(R"({"extras": {"anny": {"version": 1, "phenotype": {"age": 0.3}}}})"),
              HasSubstr("only adults"));
}

TEST(Body, EachMorphAtFullWeightIsThatPreset) {
  const std::vector presets{&anny::preset_named("heavy"), &anny::preset_named("tall_muscular")};
  for (const auto skeleton : {std::optional<SkeletonFamily>(), {SkeletonFamily::unreal}}) {
    Scene scene = body_of({.morphs = presets, .skeleton = skeleton});
    for (const anny::Preset* preset : presets) {
      const Scene wanted = body_of({.preset = preset, .skeleton = skeleton});
      EXPECT_GT(gap_m(scene, wanted), 0.01f);
      set_shape(scene, parse_shape(preset->name));
      EXPECT_LT(gap_m(scene, wanted), 1e-5f) << preset->name;
    }
  }
}

TEST(Body, AMorphThatChangesNothingIsLeftOutWithAWarning) {
  const anny::Preset* heavy = &anny::preset_named("heavy");
  Warnings warnings;
  const BodyOptions options{.preset = heavy, .morphs = {heavy}, .face = true};
  const Scene scene = make_body(tiny_anny(), options, warnings).scene;
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("heavy is left out")));
  ASSERT_EQ(scene.morphs.size(), 1);
  EXPECT_EQ(scene.morphs[0].name, "jawOpen");
  EXPECT_EQ(scene.morphs[0].kind, MorphKind::expression);
  EXPECT_TRUE(near(scene.meshes[0].surfaces[0].deltas[0].positions[0], {0, -0.005f, 0}));
}

void expect_forearms_to_follow_wrists(const anny::Model& model) {
  const auto error_deg = [](const Scene& scene, Side side) {
    const Humanoid body = find_humanoid(scene).humanoid.value();
    return degrees(measure_forearm(scene, body, side, pi / 2).value().twist_error_rad);
  };
  Warnings warnings;
  const Scene stock = make_body(model, {.mend = {.twist = TwistMethod::off}}, warnings).scene;
  const Scene mended = make_body(model, {}, warnings).scene;
  for (const Side side : both_sides) {
    EXPECT_GT(error_deg(stock, side), 30);
    EXPECT_LT(error_deg(mended, side), 3.6f);
  }
  testing::Test::RecordProperty("mended_deg", fmt::to_string(error_deg(mended, Side::left)));
  const auto parent_of_wrist = [](const Scene& scene) {
    return scene.nodes[scene.nodes[find_node(scene, "wrist.L")].parent].name;
  };
  EXPECT_EQ(parent_of_wrist(stock), "lowerarm02.L");
  EXPECT_EQ(parent_of_wrist(mended), "lowerarm01.L");
  const Posed before = posed_at(stock, nullptr, 0);
  const Posed after = posed_at(mended, nullptr, 0);
  for (std::size_t v = 0; v < before.points.size(); ++v) {
    ASSERT_TRUE(near(after.points[v].position, before.points[v].position, 2e-6f));
  }
}

TEST(Body, TheForearmFollowsTheWristUnlessMendingIsOff) {
  expect_forearms_to_follow_wrists(tiny_anny());
}

TEST(Body, TheRealForearmFollowsTheWrist) {
  if (std::getenv("OSSA_ANNY_PYTHON") == nullptr) GTEST_SKIP() << "`./x test --full` fetches ANNY";
  expect_forearms_to_follow_wrists(load_anny());
}

}  // namespace
}  // namespace ossa
