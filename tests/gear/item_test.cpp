#include "ossa/formats/io.h"
#include "ossa/gear/cover.h"
#include "ossa/gear/item_file.h"
#include "ossa/model/shape.h"
#include "support/clothes.h"
#include "support/expect.h"

namespace ossa {
namespace {

Scene through_glb(const Scene& scene) {
  Warnings warnings;
  return decode_scene(encode_scene(scene, "a.glb", {}, warnings).front().bytes, "a.glb", {},
                      warnings);
}

float furthest(std::span<const Vec3> a, std::span<const Vec3> b) {
  float worst = a.size() == b.size() ? 0 : infinity;
  for (std::size_t v = 0; v < a.size() && v < b.size(); ++v) {
    worst = std::max(worst, distance(a[v], b[v]));
  }
  return worst;
}

void expect_worn_as(const Scene& scene, const GearItem& item) {
  const GearItem worn = worn_item(scene, wearer_of(scene), worn_nodes(scene).back());
  EXPECT_LT(furthest(worn.shape.positions, item.shape.positions), 1e-4f);
  ASSERT_EQ(worn.morphed.size(), 2);
  for (const int m : {0, 1}) EXPECT_LT(furthest(worn.morphed[m], item.morphed[m]), 1e-4f);
}

TEST(GearItem, StandsWhereItWasFittedThoughTheRestPoseIsNotTheBindPose) {
  Scene scene = shapely_mannequin();
  Quat& spine = scene.nodes[find_node(scene, "spine_02")].rest.rotation;
  spine = spine * turn_about(axis_z, radians(10));
  set_shape(scene, parse_shape("tall=0.5"));
  const Wearer wearer = wearer_of(scene);
  const GearItem item = lifted_skin(wearer, 1, 1.3f, 0.01f);
  const NodeIndex node = add_item(scene, wearer, item);
  expect_worn_as(through_glb(scene), item);
  EXPECT_EQ(scene.nodes[node].skin, 0);
  EXPECT_EQ(wearer_of(scene).skin.positions.size(), wearer.skin.positions.size());
}

TEST(GearItem, NormalsTurnWithIt) {
  Scene scene = shapely_mannequin();
  const Wearer wearer = wearer_of(scene);
  GearItem item = lifted_skin(wearer, 1, 1.3f, 0.01f);
  const Quat turn = turn_about(axis_y, pi);
  for (Vec3& point : item.shape.positions) point = turn * point;
  add_item(scene, wearer, item);
  EXPECT_TRUE(near(scene.meshes.back().surfaces[0].normals[5],
                   turn * item.mesh.surfaces[0].normals[5], 1e-3f));
}

TEST(GearItem, AFileOfItsOwnGoesBackOn) {
  const Scene body = shapely_mannequin();
  const Wearer wearer = wearer_of(body);
  for (const bool skinned : {true, false}) {
    GearItem item = lifted_skin(wearer, 1, 1.3f, 0.01f);
    if (!skinned) {
      item.weights.clear();
      item.wear = {.kind = WearKind::rigid, .layer = 3, .socket = "spine_03"};
      item.holder = find_node(body, "spine_03");
    }
    Scene dressed = body;
    const NodeIndex node = add_item(dressed, wearer, item);
    const Scene file = through_glb(item_alone(dressed, node));
    EXPECT_EQ(file.meshes.size(), 1);
    EXPECT_EQ(file.materials.size(), 1);
    Scene again = through_glb(without_gear(dressed));
    EXPECT_EQ(again.nodes.size(), body.nodes.size());
    Warnings warnings;
    put_on(again, file, warnings);
    expect_worn_as(again, item);
    EXPECT_EQ(again.meshes.back().wear->layer, item.wear.layer);
    EXPECT_THAT(warnings, testing::IsEmpty());
  }
}

TEST(GearItem, AFileForAnotherBodyIsRefused) {
  Scene dressed = shapely_mannequin();
  Scene other = dressed;
  set_shape(other, parse_shape("tall"));
  bake_shape(other);
  const Wearer wearer = wearer_of(dressed);
  const NodeIndex node = add_item(dressed, wearer, lifted_skin(wearer, 1, 1.3f, 0.01f));
  Warnings warnings;
  EXPECT_THAT(error_of([&] { put_on(other, item_alone(dressed, node), warnings); }),
              HasSubstr("another skeleton"));
  EXPECT_THAT(error_of([&] { put_on(dressed, other, warnings); }), HasSubstr("how it is worn"));
}

TEST(GearCover, SurvivesReshapingAndRenumbering) {
  Scene scene = shapely_mannequin();
  const Wearer wearer = wearer_of(scene);
  GearItem item = lifted_skin(wearer, 0.95f, 1.25f, 0.01f);
  record_cover(scene, wearer, item);
  ASSERT_GT(item.wear.covers.points.size(), 50);
  for (const Vec3 point : item.wear.covers.points) {
    EXPECT_TRUE(point.y > 0.95f && point.y < 1.25f && std::abs(point.x) < 0.21f);
  }
  add_item(scene, wearer, item);
  const auto count_covered = [](const Scene& it) {
    return std::ranges::count(covered_skin(wearer_of(it), *it.meshes.back().wear), true);
  };

  Scene reshaped = through_glb(scene);
  set_shape(reshaped, parse_shape("tall"));
  bake_shape(reshaped);
  EXPECT_EQ(count_covered(reshaped), item.wear.covers.points.size());

  Scene renumbered = through_glb(scene);
  std::ranges::reverse(renumbered.meshes.front().surfaces);
  EXPECT_EQ(count_covered(renumbered), item.wear.covers.points.size());
}

TEST(GearCover, OnlyWhollyCoveredPatchesAreRemoved) {
  Scene scene = shapely_mannequin();
  scene.patches = {"rest", "waist"};
  for (Surface& surface : scene.meshes.front().surfaces) {
    std::vector<std::uint32_t> patches;
    for (const Vec3 p : surface.positions) {
      patches.push_back(std::abs(p.y - 1.1f) < 0.06f && std::abs(p.x) < 0.21f ? 1 : 0);
    }
    surface.patches = std::move(patches);
  }
  const Wearer wearer = wearer_of(scene);
  GearItem item = lifted_skin(wearer, 0.95f, 1.25f, 0.01f);
  record_cover(scene, wearer, item);
  EXPECT_THAT(item.wear.hides, testing::ElementsAre("waist"));
  add_item(scene, wearer, item);
  EXPECT_GT(remove_hidden_skin(scene), 0);
  const Wearer left = wearer_of(through_glb(scene));
  EXPECT_GT(left.nearest.to({0, 1.1f, 0.11f})->distance, 0.02f);
  EXPECT_LT(wearer.nearest.to({0, 1.1f, 0.11f})->distance, 0.02f);
}

}  // namespace
}  // namespace ossa
