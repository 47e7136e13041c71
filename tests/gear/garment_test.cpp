#include "ossa/gear/garment/garment.h"

#include "ossa/formats/gltf/carry.h"
#include "ossa/gear/garment/layers.h"
#include "ossa/gear/item_file.h"
#include "ossa/humanoid/reference.h"
#include "ossa/model/edit.h"
#include "ossa/model/validate.h"
#include "support/clothes.h"
#include "support/expect.h"
#include "support/tubes.h"

namespace ossa {
namespace {

constexpr int heavy = 0;

class Garment : public testing::Test {
 protected:
  static const Scene& body() {
    static const Scene scene = shapely_mannequin();
    return scene;
  }
  static const Wearer& wearer() {
    static const Wearer it = wearer_of(body());
    return it;
  }

  FittedGarment fit(const Scene& source, const GarmentOptions& options = {}) {
    return fit_garment(body(), wearer(), item_from(source, "garment"), options, warnings);
  }

  /// From the hips to the neck, with long sleeves, 6 mm off the skin.
  static GearItem jumper() { return lifted_skin(wearer(), 1.08f, 1.5f, 0.006f, 0.5f); }

  /// The jumper on the mannequin in a T-pose, still skinned, with the body left out.
  static Scene skinned_jumper() {
    Scene scene = body();
    const NodeIndex node = add_item(scene, wearer(), jumper());
    const Pose pose = reference_pose(scene, wearer().body).local;
    for (std::size_t n = 0; n < pose.size(); ++n) scene.nodes[n].rest = pose[n];
    return item_alone(scene, node);
  }

  static float mean_distance(std::span<const Vec3> a, std::span<const Vec3> b) {
    float sum = 0;
    for (std::size_t v = 0; v < a.size(); ++v) sum += distance(a[v], b[v]);
    return sum / a.size();
  }

  /// A tube from the waist to the knees.
  static Tubes skirt() {
    constexpr VertexIndex sides = 64;
    constexpr VertexIndex rings = 21;
    Tubes tube;
    for (VertexIndex v = 0; v < sides * rings; ++v) {
      const VertexIndex ring = v / sides;
      const float down = ring / (rings - 1.0f);
      const Vec3 spoke = turn_about(axis_y, 2 * pi * v / sides) * axis_z;
      tube.positions.push_back(spoke * Vec3(0.18f + 0.09f * down, 0, 0.14f) +
                               (1.05f - down / 2) * axis_y);
      const VertexIndex next = ring * sides + (v + 1) % sides;
      if (ring == 0) continue;
      tube.triangles.insert(tube.triangles.end(),
                            {{v, next, next - sides}, {v, next - sides, v - sides}});
    }
    return tube;
  }

  static GearItem finished(const Tubes& tubes) {
    GearItem item = item_from(bare_mesh(tubes.positions, tubes.triangles), "garment");
    tailoring::finish_garment(item, wearer(), tailoring::SettleOptions());
    return item;
  }

  Warnings warnings;
};

TEST_F(Garment, OneThatFitsIsLeftAsItIsInAnyUnit) {
  const GearItem made = jumper();
  std::vector<Vec3> in_cm = made.shape.positions;
  for (Vec3& p : in_cm) p *= 100;
  const auto [item, method] = fit(bare_mesh(in_cm, made.shape.triangles));
  EXPECT_EQ(method, FitMethod::in_place);
  EXPECT_LT(mean_distance(item.shape.positions, made.shape.positions), 1e-5f);
  EXPECT_LT(mean_distance(item.morphed[heavy], made.morphed[heavy]), 0.002f);
  EXPECT_GT(least_gap(wearer(), item, heavy), 0);
  EXPECT_FALSE(item.wear.hangs_free);
}

TEST_F(Garment, ABareMeshIsFoundInOtherUnitsAxesPoseAndBuild) {
  const GearItem posed = item_from(skinned_jumper(), "");
  std::vector<Vec3> points = posed.shape.positions;
  for (Vec3& p : points) p = turn_about(axis_x, pi / 2) * (p * Vec3(41, 38, 43)) + Vec3(5, 9, -70);
  const auto [item, method] = fit(bare_mesh(points, posed.shape.triangles));
  EXPECT_EQ(method, FitMethod::search);
  EXPECT_LT(mean_distance(item.shape.positions, jumper().shape.positions), 0.015f);
  EXPECT_GT(least_gap(wearer(), item), 0);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Garment, ItsOwnRigGivesItsPose) {
  Scene source = skinned_jumper();
  for (Node& node : source.nodes) {
    if (node.parent == none)
      node.rest = Transform{{1, 0, 2}, turn_about(axis_y, 1), Vec3(3)} * node.rest;
  }
  const auto [item, method] = fit(source);
  EXPECT_EQ(method, FitMethod::own_rig);
  EXPECT_LT(mean_distance(item.shape.positions, jumper().shape.positions), 0.01f);
}

TEST_F(Garment, MadeOnKeepsItsTrueLooseness) {
  const GearItem loose = lifted_skin(wearer(), 1, 1.25f, 0.03f);
  Scene figure = bare_mesh(wearer().morphs[heavy].positions, wearer().skin.triangles);
  const auto [item, method] = fit(bare_mesh(loose.morphed[heavy], loose.shape.triangles), {figure});
  EXPECT_EQ(method, FitMethod::made_on);
  EXPECT_LT(mean_distance(item.shape.positions, loose.shape.positions), 0.004f);
}

TEST_F(Garment, ASkirtSharesTheLegsSmoothlyAndHangsFree) {
  const GearItem item = finished(skirt());
  EXPECT_TRUE(item.wear.hangs_free);
  const auto on_left_leg = [&](VertexIndex v) {
    float sum = 0;
    for (const auto [joint, weight] : item.weights[v]) {
      if (descends_from(body(), joint, wearer().body[Role::left_upper_leg])) sum += weight;
    }
    return sum;
  };
  for (const Triangle& t : item.shape.triangles) {
    const Vec3 p = item.shape.positions[t[0]];
    if (std::abs(p.x) > 0.05f)
      continue;  // Over the hips, the skin's own weights change as quickly.
    ASSERT_LT(std::abs(on_left_leg(t[0]) - on_left_leg(t[1])), 0.25f)
        << p.x << " " << p.y << " " << p.z;
    if (p.y < 0.6f && std::abs(p.x) < 0.01f) {
      EXPECT_NEAR(on_left_leg(t[0]), 0.5f, 0.1f);
    }
  }
}

TEST_F(Garment, NoWeightLeaksBetweenPiecesThatTouch) {
  const GearItem item = finished(Tubes()
                                     .add({0.11f, 0.3f, 0}, {0.11f, 0.2f, 0}, 0.108f, false)
                                     .add({-0.11f, 0.3f, 0}, {-0.11f, 0.2f, 0}, 0.108f, false));
  for (std::size_t v = 0; v < item.weights.size() / 2; ++v) {
    for (const auto [joint, weight] : item.weights[v]) {
      EXPECT_FALSE(descends_from(body(), joint, wearer().body[Role::right_upper_leg]));
    }
  }
}

TEST_F(Garment, ABagStaysRigidAndAboveTheSwelling) {
  const GearItem band = lifted_skin(wearer(), 0.95f, 1.3f, 0.006f);
  Tubes both{band.shape.positions, band.shape.triangles};
  const float front = wearer().nearest.to({0, 1.1f, 1})->position.z + 0.05f;
  both.add({-0.08f, 1.1f, front}, {0.08f, 1.1f, front}, 0.04f);
  const GearItem item = finished(both);
  const std::size_t first = band.shape.positions.size();
  const Vec3 shift = item.morphed[heavy][first] - item.shape.positions[first];
  EXPECT_GT(shift.z, 0.045f);
  for (std::size_t v = first; v < item.weights.size(); ++v) {
    EXPECT_TRUE(near(item.morphed[heavy][v] - item.shape.positions[v], shift, 1e-4f));
    EXPECT_EQ(item.weights[v], item.weights[first]);
  }
}

TEST_F(Garment, ItsOwnJointsAndSpringsSurvive) {
  Scene source = body();
  const NodeIndex hips = wearer().body[Role::hips];
  const Vec3 pivot(0, 0.9f, -0.15f);
  const NodeIndex tail = add_node(
      source,
      {"tail", hips, {transform_point(inverse(wearer().world[hips]), pivot)}, NodeKind::joint});
  const NodeIndex tip = add_node(source, {"tail_tip", tail, {{0.1f, 0, 0}}, NodeKind::joint});
  source.carried = gltf::carry(
      gltf::Json::parse(fmt::format(
          R"({{"extensions": {{"VRMC_springBone": {{"springs": [{{"joints": [{{"node": {}}}, {{"node": {}}}]}}]}}}}}})",
          tail, tip)),
      source.nodes.size());
  GearItem made = lifted_skin(wearer(), 0.7f, 1.1f, 0.008f);
  made.weights[0] = {{tail, 0.6f}, {hips, 0.4f}};
  const NodeIndex worn = add_item(source, wearer(), made);

  Scene scene = body();
  const NodeIndex node = add_garment(scene, wearer(), fit(item_alone(source, worn)).item);
  validate(scene);
  const NodeIndex kept = find_node(scene, "tail");
  ASSERT_NE(kept, none);
  EXPECT_EQ(scene.nodes[kept].parent, hips);
  EXPECT_TRUE(near(Vec3(world_matrices(scene, rest_pose(scene).local)[kept][3]), pivot, 1e-3f));
  EXPECT_NEAR(weight_of(worn_item(scene, wearer(), node).weights[0], kept), 0.6f, 0.05f);
  ASSERT_EQ(scene.carried.links.size(), 2);
  EXPECT_EQ(scene.carried.links[1].node, find_node(scene, "tail_tip"));

  Scene again = without_gear(scene);
  EXPECT_EQ(find_node(again, "tail"), none);
  put_on(again, item_alone(scene, node), warnings);
  EXPECT_EQ(again.carried.links.back().node, find_node(again, "tail_tip"));
}

TEST_F(Garment, ASecondLayerGoesOverTheFirstOnEveryShape) {
  Scene scene = body();
  add_garment(scene, wearer(), lifted_skin(wearer(), 0.95f, 1.3f, 0.01f));
  const NodeIndex node = add_garment(scene, wearer(), lifted_skin(wearer(), 1.02f, 1.22f, 0.005f));
  const GearItem outer = worn_item(scene, wearer(), node);
  EXPECT_EQ(outer.wear.layer, 2);
  for (const int morph : {none, heavy}) {
    EXPECT_GT(least_gap(wearer(), outer, morph), 0.011f);
    EXPECT_LT(least_gap(wearer(), outer, morph), 0.015f);
  }
}

TEST_F(Garment, ATightBandIsTuckedUnderALooseHem) {
  Scene scene = body();
  const NodeIndex trousers =
      add_garment(scene, wearer(), lifted_skin(wearer(), 0.2f, 1, 0.02f, 0.3f));
  const NodeIndex socks =
      add_garment(scene, wearer(), lifted_skin(wearer(), 0.1f, 0.3f, 0.004f, 0.3f));
  EXPECT_THAT(worn_nodes(scene), testing::ElementsAre(socks, trousers));
  EXPECT_LT(least_gap(wearer(), worn_item(scene, wearer(), socks)), 0.005f);
}

TEST_F(Garment, AnUnknownPlaceListsTheKnown) {
  const Tubes tube = skirt();
  EXPECT_THAT(error_of([&] { fit(bare_mesh(tube.positions, tube.triangles), {.place = "tail"}); }),
              HasSubstr("left_hand"));
}

}  // namespace
}  // namespace ossa
