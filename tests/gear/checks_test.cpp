#include "ossa/base/parallel.h"
#include "ossa/gear/cover.h"
#include "ossa/gear/fix/fix.h"
#include "ossa/model/shape.h"
#include "ossa/pipeline/gear_checks.h"
#include "support/bodies.h"
#include "support/clothes.h"
#include "support/expect.h"
#include "support/tubes.h"

namespace ossa {
namespace {

/// The mannequin, and what a test puts on it.
class Dressed : public testing::Test {
 protected:
  GearItem vest(float gap = 0.008f, int layer = 1) const {
    GearItem item = lifted_skin(wearer, 1.0f, 1.38f, gap, 0.19f);
    item.wear.layer = layer;
    record_cover(scene, wearer, item);
    return item;
  }

  /// A closed drum behind the back, with its axis upright.
  GearItem pack(float gap) const {
    constexpr float radius = 0.09f;
    const float z = wearer.nearest.to({0, 1.3f, -1})->position.z - radius - gap;
    const Tubes drum = Tubes().add({0, 1.22f, z}, {0, 1.45f, z}, radius);
    GearItem item = item_from(bare_mesh(drum.positions, drum.triangles), "pack");
    item.wear = {.kind = WearKind::rigid, .layer = 3};
    item.holder = wearer.body.spine.back();
    return item;
  }

  /// A tube round both thighs, which follows the hips alone.
  GearItem stiff_skirt() const {
    Tubes tube = Tubes().add({0, 0.6f, 0}, {0, 1.0f, 0}, 0.02f, false);
    for (Vec3& point : tube.positions) point *= Vec3(11, 1, 8);
    GearItem item = item_from(bare_mesh(tube.positions, tube.triangles), "skirt");
    item.weights.assign(item.shape.positions.size(), {{wearer.body[Role::hips], 1}});
    return item;
  }

  void dent(std::vector<Vec3>& points, float depth) const {
    for (Vec3& point : points) point.z -= depth * ease(0.11f, 0.07f, distance(point, belly));
  }

  void cut_hole(GearItem& item) const {
    std::vector<Triangle> kept = item.shape.triangles;
    std::erase_if(kept, [&](const Triangle& it) {
      return distance(blend(item.shape.positions, it, Vec3(1.0f / 3)), belly) < 0.09f;
    });
    item.mesh = bare_mesh(item.shape.positions, kept).meshes.front();
  }

  void raise_knee() {
    scene.clips = performing(0.2f, [](float time_s, Poser& poser) {
                    poser.turn(Role::left_upper_leg, axis_x, -250 * time_s);
                    poser.turn(Role::left_lower_leg, axis_x, 250 * time_s);
                  }).clips;
  }

  NodeIndex wear(const GearItem& item) { return add_item(scene, wearer, item); }

  CheckResult check(std::string_view name, std::vector<ShapeMix> shapes = {}) const {
    return *find_result(check_gear(scene, wearer.body, {.shapes = std::move(shapes)}), name);
  }
  CheckResult check_base(std::string_view name) const { return check(name, {ShapeMix()}); }

  void expect_fault_at_belly(const CheckResult& result) const {
    ASSERT_EQ(result.status, Status::fail) << result.summary;
    EXPECT_TRUE(near(*result.places.front().position, belly, 0.1f));
    EXPECT_THAT(result.places.front().joint, HasSubstr("spine"));
  }

  Scene scene = shapely_mannequin();
  Wearer wearer = wearer_of(scene);
  Vec3 belly = wearer.nearest.to({0, 1.19f, 0.2f})->position;
};

using GearChecks = Dressed;

TEST_F(GearChecks, PassAVestThatFitsEveryShape) {
  wear(vest());
  raise_knee();
  const std::vector<CheckResult> results = check_gear(scene, wearer.body);
  for (const char* name : {"show_through", "holes"}) {
    EXPECT_EQ(find_result(results, name)->status, Status::pass) << name;
    EXPECT_EQ(find_result(results, name)->clips.front().frames, 7);
  }
  for (const char* name : {"layers", "floating"}) {
    EXPECT_EQ(find_result(results, name)->status, Status::unchecked) << name;
  }
}

TEST_F(GearChecks, PlaceAPokeOnTheMorphThatHasIt) {
  GearItem item = vest();
  dent(item.morphed[0], 0.03f);
  wear(item);
  const CheckResult result = check("show_through");
  expect_fault_at_belly(result);
  EXPECT_EQ(result.places.front().morph, "heavy");
  EXPECT_EQ(result.places.front().item, "band");
  EXPECT_EQ(faults_of(result).size(), 1);
  EXPECT_EQ(check("holes").value, 0);
}

TEST_F(GearChecks, SeeAPokeHoweverTheClothIsWound) {
  GearItem item = vest();
  for (Triangle& triangle : item.shape.triangles) std::swap(triangle[0], triangle[1]);
  item.mesh = bare_mesh(item.shape.positions, item.shape.triangles).meshes.front();
  dent(item.shape.positions, 0.03f);
  wear(item);
  expect_fault_at_belly(check_base("show_through"));
}

TEST_F(GearChecks, PlaceAPokeInTheClipThatCausesIt) {
  wear(stiff_skirt());
  raise_knee();
  const CheckResult result = check_base("show_through");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.places.front().region, "left thigh");
  EXPECT_GT(result.places.front().time_s, 0.05f);
  EXPECT_EQ(result.clips.front().series.front(), 0);
}

TEST_F(GearChecks, DoNotCountSkinUnderAnotherLayer) {
  GearItem item = vest();
  dent(item.shape.positions, 0.03f);
  wear(item);
  wear(vest(0.016f, 2));
  EXPECT_EQ(check_base("show_through").value, 0);
  EXPECT_EQ(check_base("layers").status, Status::pass);
}

TEST_F(GearChecks, DoNotCountSkinInsideAClosedBag) {
  wear(pack(-0.05f));
  const CheckResult result = check_base("show_through");
  EXPECT_EQ(result.status, Status::pass);
  EXPECT_EQ(result.value, 0) << result.summary;
}

TEST_F(GearChecks, DoNotCountAHandThatSinksIntoAnItem) {
  wear(vest());
  scene.clips = performing(0.1f, [&](float, Poser& poser) {
                  poser.reach_to(arm(Side::left), belly + Vec3(0.03f, 0, 0));
                }).clips;
  EXPECT_EQ(check_base("show_through").value, 0);
}

TEST_F(GearChecks, PlaceAHole) {
  GearItem item = vest();
  cut_hole(item);
  wear(item);
  expect_fault_at_belly(check_base("holes"));
  EXPECT_EQ(check("holes", {parse_shape("heavy")}).status, Status::fail);
  EXPECT_EQ(check("show_through").value, 0);
}

TEST_F(GearChecks, PlaceAHoleOverSkinThatWasDeleted) {
  GearItem item = vest();
  for (Surface& skin : scene.meshes.front().surfaces) {
    std::vector<std::uint32_t> patches;
    for (const Vec3 point : skin.positions)
      patches.push_back(std::abs(point.y - belly.y) < 0.13f && std::abs(point.x) < 0.19f);
    skin.patches = patches;
  }
  scene.patches = {"rest", "waist"};
  item.wear.hides = {"waist"};
  const NodeIndex node = wear(item);
  ASSERT_GT(remove_hidden_skin(scene), 0);
  EXPECT_EQ(check_base("holes").status, Status::pass);
  cut_hole(item);
  scene.meshes[scene.nodes[node].mesh].surfaces[0].corners = item.mesh.surfaces[0].corners;
  expect_fault_at_belly(check_base("holes"));
}

TEST_F(GearChecks, TakeAHemThatRidesUpForNoHole) {
  GearItem item = vest();
  for (Vec3& point : item.morphed[0]) point.y = std::max(point.y, 1.12f);
  wear(item);
  EXPECT_EQ(check("holes").value, 0);
}

TEST_F(GearChecks, PlaceACrossedLayer) {
  wear(vest(0.02f));
  GearItem coat = vest(0.03f, 2);
  dent(coat.shape.positions, 0.02f);
  wear(coat);
  const CheckResult result = check_base("layers");
  expect_fault_at_belly(result);
  EXPECT_EQ(result.places.front().item, "band_2");
  EXPECT_EQ(check_base("show_through").value, 0);
}

TEST_F(GearChecks, OrderItemsOfOneLayerByHowTheyLie) {
  wear(vest(0.02f));
  wear(vest(0.008f));
  EXPECT_EQ(check_base("layers").status, Status::pass);
}

TEST_F(GearChecks, PassAPackThatRests) {
  wear(pack(0.005f));
  EXPECT_EQ(check_base("floating").status, Status::pass);
}

TEST_F(GearChecks, PlaceAPackThatFloats) {
  wear(pack(0.06f));
  const CheckResult result = check_base("floating");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.value, 100);
  EXPECT_EQ(result.places.front().item, "pack");
  EXPECT_LT(result.places.front().position->z, -0.1f);
}

TEST_F(GearChecks, LeaveTheChecksOfTheBodyAsTheyWere) {
  raise_knee();
  const std::vector<CheckResult> bare = check_character(scene, {});
  EXPECT_EQ(find_result(bare, "holes"), nullptr);
  EXPECT_EQ(check_character(scene, {.checks = {"holes"}}).front().status, Status::unchecked);

  GearItem skirt = stiff_skirt();
  for (std::size_t v = 0; v < skirt.weights.size(); v += 2) {
    skirt.weights[v] = {{wearer.body[Role::left_foot], 1}};
  }
  wear(skirt);
  const std::vector<CheckResult> dressed = check_character(scene, {});
  EXPECT_EQ(dressed.back().name, "floating");
  for (const CheckResult& it : bare) {
    EXPECT_EQ(find_result(dressed, it.name)->status, it.status) << it.name;
  }
}

TEST_F(GearChecks, TakeTheirLimitsFromToml) {
  GearItem item = vest();
  dent(item.shape.positions, 0.03f);
  wear(item);
  const CheckLimits limits = parse_limits("show_through = 90\nholes = 3\nlayers = 4\nfloating = 5");
  EXPECT_EQ(limits.floating_gear.fail, 5);
  const CheckResult result = check_gear(scene, wearer.body, {.limits = limits}).front();
  EXPECT_LT(result.status, Status::fail);
  EXPECT_EQ(result.limit, 90);
}

using GearFix = Dressed;

TEST_F(GearFix, BakesASmallOffsetIntoTheMorphThatClips) {
  GearItem item = vest();
  dent(item.morphed[0], 0.02f);
  const NodeIndex node = wear(item);
  raise_knee();
  const ItemFix fix = fix_gear(scene, wearer.body).items.front();
  EXPECT_GT(fix.overall.before.show_through, 1);
  EXPECT_EQ(check("show_through").value, 0);
  EXPECT_NEAR(fix.shapes[1].largest_offset_m, 0.016f, 0.004f);
  EXPECT_LT(fix.shapes[1].moved_share, 0.3f);
  EXPECT_EQ(fix.reweighted_share, 0);

  const GearItem fixed = worn_item(scene, wearer, node);
  for (std::size_t v = 0; v < item.weights.size(); ++v) {
    ASSERT_TRUE(near(fixed.shape.positions[v], item.shape.positions[v], 1e-4f));
    ASSERT_TRUE(near(fixed.morphed[1][v], item.morphed[1][v], 1e-4f));
  }
}

TEST_F(GearFix, LeavesAloneWhatHugsWithoutClipping) {
  const NodeIndex node = wear(vest(0.002f));
  raise_knee();
  const Mesh before = scene.meshes[scene.nodes[node].mesh];
  EXPECT_EQ(fix_gear(scene, wearer.body).items.front().passes, 0);
  EXPECT_EQ(scene.meshes[scene.nodes[node].mesh].surfaces[0].positions,
            before.surfaces[0].positions);
}

TEST_F(GearFix, WillNotInflateAWholeGarment) {
  wear(vest(-0.02f));
  raise_knee();
  const ItemFix fix = fix_gear(scene, wearer.body).items.front();
  EXPECT_THAT(fix.undone, HasSubstr("inflated"));
  EXPECT_EQ(fix.overall.largest_offset_m, 0);
}

TEST_F(GearFix, ChangesWeightsWhereAThighRisesIntoASkirt) {
  const NodeIndex node = wear(stiff_skirt());
  raise_knee();
  const ItemFix fix = fix_gear(scene, wearer.body).items.front();
  EXPECT_GT(fix.overall.before.show_through, 3);
  EXPECT_LT(check("show_through").value, 0.6f);
  EXPECT_GT(fix.reweighted_share, 0.05f);
  EXPECT_LT(fix.overall.mean_offset_m, 0.002f);
  const GearItem fixed = worn_item(scene, wearer, node);
  for (std::size_t v = 0; v < fixed.weights.size(); ++v) {
    ASSERT_LE(fixed.weights[v].size(), 4);
    if (fixed.shape.positions[v].x > -0.15f) continue;
    ASSERT_GT(weight_of(fixed.weights[v], wearer.body[Role::hips]), 0.9f);
  }
}

TEST_F(GearFix, KeepsAnOuterLayerClearOfTheFixedInnerOne) {
  for (const int layer : {1, 2}) {
    GearItem item = vest(0.006f * static_cast<float>(layer), layer);
    dent(item.shape.positions, 0.018f);
    wear(item);
  }
  raise_knee();
  const FixReport report = fix_gear(scene, wearer.body);
  EXPECT_GT(report.items.back().overall.before.layers, 1);
  EXPECT_EQ(check("layers").value, 0);
  EXPECT_EQ(check("show_through").value, 0);
}

TEST_F(GearFix, UsesTestPosesWithoutClipsAndAnyNumberOfThreadsAlike) {
  bake_shape(scene);
  wearer = wearer_of(scene);
  const NodeIndex node = wear(stiff_skirt());
  Scene again = scene;
  const FixReport report = fix_gear(scene, wearer.body, {.most_passes = 1});
  EXPECT_TRUE(report.used_test_poses);
  EXPECT_TRUE(scene.clips.empty());
  const ShapeFix& all = report.items.front().overall;
  EXPECT_LT(all.after.show_through, 0.7f * all.before.show_through);

  set_thread_count(1);
  fix_gear(again, wearer.body, {.most_passes = 1});
  set_thread_count(0);
  EXPECT_EQ(worn_item(again, wearer, node).weights, worn_item(scene, wearer, node).weights);
}

}  // namespace
}  // namespace ossa
