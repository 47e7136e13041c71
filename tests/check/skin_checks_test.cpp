#include "check/planting.h"
#include "ossa/check/edge_stretch.h"
#include "ossa/check/limb_rings.h"
#include "ossa/geometry/weld.h"

namespace ossa {
namespace {

using testing::StartsWith;

Scene with_hand_on_foot() {
  const Scene& scene = clean_walker();
  return repainted(scene, joint_at(scene, "middle_02_l"), 0.015f,
                   [&](Weights& weights) { weights = {{find_node(scene, "foot_r"), 1}}; });
}

TEST(Checks, TheWalkingMannequinPassesAll) {
  for (const CheckResult& result :
       check_scene(clean_walker(), {.family = SkeletonFamily::unreal})) {
    EXPECT_EQ(result.status, Status::pass) << result.name << ": " << result.summary;
    EXPECT_GT(result.samples, 0) << result.name;
  }
}

TEST(Checks, NothingToLookAtIsNoPass) {
  for (const CheckResult& result : check_scene(Scene())) {
    EXPECT_EQ(result.status, Status::unchecked) << result.name;
    EXPECT_NE(result.summary, "") << result.name;
  }
  EXPECT_EQ(run_check(without_skin(clean_walker()), "pinch").status, Status::unchecked);
  EXPECT_THAT(error_of([] { run_check(Scene(), "pinches"); }), HasSubstr("the checks are"));
}

TEST(WeightsCheck, FindsUnweightedVertices) {
  const Vec3 shin =
      (joint_at(clean_walker(), "calf_r") + joint_at(clean_walker(), "foot_r")) / 2.0f;
  const CheckResult result = run_check(
      repainted(clean_walker(), shin, 0.07f, [](Weights& weights) { weights.clear(); }), "weights");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.places[0].joint, "calf_r");
  EXPECT_TRUE(near(*result.places[0].position, shin, 0.07f));
}

TEST(WeightsCheck, FindsSumsThatTheFileGotWrong) {
  Scene scene = clean_walker();
  Surface& surface = scene.meshes[0].surfaces[0];
  std::vector<float> sums(surface.positions.size(), 1);
  sums[7] = 0.5f;
  surface.influences.stated_sums = sums;
  const CheckResult result = run_check(scene, "weights");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_FLOAT_EQ(result.value, 0.5f);
  EXPECT_TRUE(near(*result.places[0].position, rest_points(scene)[7].position));
}

TEST(WeightsCheck, TooManyInfluencesFailOnlyForATarget) {
  const Scene scene =
      repainted(clean_walker(), joint_at(clean_walker(), "hand_l"), 0.05f, [](Weights& weights) {
        for (NodeIndex joint = 1; joint <= 4; ++joint) add_weight(weights, joint, 0.001f);
      });
  EXPECT_EQ(run_check(scene, "weights").status, Status::warn);
  EXPECT_EQ(run_check(scene, "weights", {.most_influences = 4}).status, Status::fail);
  EXPECT_EQ(run_check(scene, "weights", {.most_influences = 8}).status, Status::pass);
}

TEST(SeamsCheck, FindsOneCopyWithOtherWeights) {
  Scene scene = clean_walker();
  const WeldedMesh mesh = weld_scene(scene, world_matrices(scene, rest_pose(scene).local));
  VertexIndex copy = 0;
  while (mesh.first[mesh.welded[copy]] == copy) ++copy;
  std::vector<Weights> weights = skin_weights(scene);
  weights[copy] = {{find_node(scene, "ball_l"), 1}};
  set_skin_weights(scene, weights);
  const CheckResult result = run_check(scene, "seams");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_TRUE(near(*result.places[0].position, mesh.positions[mesh.welded[copy]], 1e-4f));
}

TEST(ReachCheck, FindsAHandThatFollowsAFoot) {
  const CheckResult result = run_check(with_hand_on_foot(), "reach");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.places[0].joint, "foot_r");
  EXPECT_TRUE(near(*result.places[0].position, joint_at(clean_walker(), "middle_02_l"), 0.02f));
  EXPECT_EQ(result.cause, "rig");
}

TEST(ReachCheck, MeasuresAlongTheBodyAndNotThroughTheAir) {
  const Scene& clean = clean_walker();
  const Scene scene = repainted(clean, joint_at(clean, "calf_l") - 0.06f * axis_x, 0.03f,
                                [&](Weights& it) { it = {{find_node(clean, "calf_r"), 1}}; });
  EXPECT_EQ(run_check(scene, "reach").status, Status::fail);
}

TEST(SymmetryCheck, FindsOneElbowPaintedOtherwise) {
  const Scene& clean = clean_walker();
  const Scene scene = repainted(clean, joint_at(clean, "lowerarm_l"), 0.07f,
                                [&](Weights& it) { it = {{find_node(clean, "upperarm_l"), 1}}; });
  const CheckResult result = run_check(scene, "symmetry");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_THAT(result.places[0].joint, HasSubstr("arm"));
  EXPECT_GT(result.value, 0.25f);
}

TEST(EdgesCheck, FindsSkinThatTears) {
  const CheckResult result = run_check(with_hand_on_foot(), "edges");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_EQ(result.places[0].kind, "tear");
  EXPECT_EQ(result.places[0].clip, "walk");
}

TEST(PinchCheck, FindsAWrungElbowAtItsWorstFrame) {
  const CheckResult result = run_check(wrung(160), "pinch");
  ASSERT_EQ(result.status, Status::fail);
  EXPECT_THAT(result.places[0].what, StartsWith("left elbow"));
  EXPECT_EQ(result.places[0].joint, "lowerarm_l");
  EXPECT_NEAR(*result.places[0].time_s, 0.5f, 0.04f);
  EXPECT_EQ(result.cause, "clip");
  EXPECT_FLOAT_EQ(std::ranges::max(result.clips[0].series), result.value);
}

TEST(Measures, MatchAKnownScale) {
  const Scene& scene = clean_walker();
  const Humanoid body = *find_humanoid(scene).humanoid;
  const RestingSkin rest = resting_skin(scene, &body);
  std::vector<Vec3> points = rest.points;
  for (Vec3& point : points) point = 0.4f * point + Vec3(3, 0, 0);

  const std::vector<LimbRing> rings = find_limb_rings(scene, body, rest);
  ASSERT_GT(rings.size(), 80);
  for (const LimbRing& ring : rings) EXPECT_NEAR(ring_squeeze(ring, points), 0.6f, 1e-3f);
  EXPECT_NEAR(vertex_squeeze(rings, points)[rings[0].vertices[0]], 0.6f, 1e-3f);

  const std::vector<SkinEdge> edges = find_skin_edges(scene, &body, rest);
  EXPECT_EQ(measure_edges(edges, rest.points).bad_share, 0);
  EXPECT_EQ(measure_edges(edges, points).bad_share, 1);
  EXPECT_NEAR(vertex_stretch(edges, points)[edges[0].from], 0.4f, 1e-3f);
}

TEST(Limits, AreReadFromToml) {
  const CheckLimits limits =
      parse_limits("version = 1\npinch = 40\n[roll]\nwarn = 10\nfail = 20\n");
  EXPECT_EQ(limits.pinch.judge(39), Status::warn);
  EXPECT_EQ(limits.pinch.judge(35), Status::pass);
  EXPECT_EQ(limits.roll.judge(21), Status::fail);
  EXPECT_THAT(error_of([] { parse_limits("\npinh = 3"); }), HasSubstr("line 2: \"pinh\""));
  EXPECT_THAT(error_of([] { parse_limits("[pinch]\nwarn = 50"); }), HasSubstr("lower warn"));
  EXPECT_THAT(error_of([] { parse_limits("pinch = -1"); }), HasSubstr("line 1: pinch"));
}

}  // namespace
}  // namespace ossa
