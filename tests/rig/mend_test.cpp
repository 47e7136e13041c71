#include "ossa/rig/mend/mend.h"

#include "ossa/check/check.h"
#include "ossa/check/twist_error.h"
#include "ossa/formats/io.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/model/weights.h"
#include "ossa/rig/mend/correctives.h"
#include "support/bodies.h"
#include "support/expect.h"
#include "support/posed.h"

namespace ossa {
namespace {

/// The mannequin as most rigs come: without twist joints.
Scene untwisted(Scene scene) {
  const auto is_twist = [&](NodeIndex n) {
    return scene.nodes[n].name.find("twist") != std::string::npos;
  };
  std::vector<Weights> weights = skin_weights(scene);
  for (Weights& vertex : weights) {
    for (const auto [joint, weight] : std::exchange(vertex, {})) {
      add_weight(vertex, is_twist(joint) ? scene.nodes[joint].parent : joint, weight);
    }
  }
  set_skin_weights(scene, weights);
  std::vector<NodeIndex> kept;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (!is_twist(n)) kept.push_back(n);
  }
  select_nodes(scene, kept);
  return scene;
}

/// Bends the left elbow and knee, and rolls the forearm joint itself as game clips do.
Scene swinging(float roll_deg, float bend_deg = 90) {
  return performing(1, [&](float t, Poser& poser) {
    poser.turn(Role::left_lower_arm, axis_x, roll_deg * t);
    poser.turn(Role::left_lower_arm, axis_y, -bend_deg * t);
    poser.turn(Role::left_lower_leg, axis_x, bend_deg * t);
  });
}

/// The same on a rig without twist joints, where the whole roll arrives at the elbow.
Scene wrung(float roll_deg = 170) {
  return retargeted(swinging(roll_deg), untwisted(walker()), {.contacts = false}).scene;
}

MendReport mended(Scene& scene, const MendOptions& options = {}) {
  Warnings warnings;
  return mend(scene, rig_of(scene).body, options, warnings);
}

CheckResult checked(const Scene& scene, const char* name) {
  return check_scene(scene, {.checks = {name}}).front();
}

float furthest_apart(const Posed& a, const Posed& b) {
  float gap = 0;
  for (std::size_t v = 0; v < a.points.size(); ++v) {
    gap = std::max(gap, distance(a.points[v].position, b.points[v].position));
  }
  return gap;
}

std::string glb_of(const Scene& scene) {
  Warnings warnings;
  return encode_scene(scene, "a.glb", {}, warnings)[0].bytes;
}

TEST(Mend, KeepsGirthWhereAClipWringsTheArm) {
  const Scene before = wrung();
  Scene scene = before;
  EXPECT_EQ(checked(scene, "pinch").status, Status::fail);
  const MendReport report = mended(scene);
  EXPECT_LT(checked(scene, "pinch").value, 15);
  EXPECT_EQ(checked(scene, "roll").status, Status::pass);
  EXPECT_EQ(checked(scene, "weights").status, Status::pass);
  EXPECT_THAT(report.added_joints, testing::Contains("lowerarm_helper_l"));

  EXPECT_LT(furthest_apart(posed_at(before, nullptr, 0), posed_at(scene, nullptr, 0)), 1e-6f);
  const Posed was = posed_at(before, &before.clips.back(), 0.81f);
  const Posed now = posed_at(scene, &scene.clips.back(), 0.81f);
  EXPECT_TRUE(std::equal(was.world.begin(), was.world.end(), now.world.begin()));
}

TEST(Mend, UnwrapsARollPastHalfATurn) {
  Scene scene = wrung(210);
  mended(scene);
  EXPECT_LT(checked(scene, "pinch").value, 15);
}

TEST(Mend, MovesNeitherTheRestShapeNorTheModelledOne) {
  Scene before = wrung();
  const Pose bent = pose_at(before, before.clips.back(), 0.4f);
  for (std::size_t n = 0; n < bent.size(); ++n) before.nodes[n].rest = bent[n];
  Scene scene = before;
  mended(scene, {.correctives = true});
  EXPECT_LT(furthest_apart(posed_at(before, nullptr, 0), posed_at(scene, nullptr, 0)), 1e-6f);
  const auto& modelled = before.meshes[0].surfaces[0].positions;
  for (std::size_t v = 0; v < modelled.size(); ++v) {
    ASSERT_TRUE(near(modelled[v], scene.meshes[0].surfaces[0].positions[v], 1e-6f));
  }
}

TEST(Mend, TwiceChangesNothing) {
  for (const MendOptions& options :
       {MendOptions{.correctives = true}, MendOptions{TwistMethod::ramp}}) {
    Scene scene = wrung();
    mended(scene, options);
    Warnings warnings;
    Scene again = decode_scene(glb_of(scene), "a.glb", {}, warnings);
    const std::string once = glb_of(again);
    EXPECT_TRUE(mended(again, options).steps.empty());
    EXPECT_TRUE(skin_weights(again) == skin_weights(decode_scene(once, "a.glb", {}, warnings)));
    EXPECT_LT(furthest_apart(posed_at(scene, &scene.clips.back(), 0.9f),
                             posed_at(again, &again.clips.back(), 0.9f)),
              1e-6f);
  }
}

TEST(Mend, AForearmTurnsEvenlyWithTheWrist) {
  for (const TwistMethod method : {TwistMethod::joints, TwistMethod::ramp}) {
    Scene scene = untwisted(walker());
    const Humanoid body = rig_of(scene).body;
    const auto error_deg = [&](Side side, float roll_deg) {
      return degrees(measure_forearm(scene, body, side, radians(roll_deg))->twist_error_rad);
    };
    EXPECT_GT(error_deg(Side::left, 90), 30);
    Warnings warnings;
    const MendReport report = mend(scene, body, {method}, warnings);
    for (const float roll_deg : {30.0f, 60.0f, 90.0f}) {
      EXPECT_LT(error_deg(Side::left, roll_deg), 4);
      EXPECT_NEAR(error_deg(Side::left, roll_deg), error_deg(Side::right, -roll_deg), 1);
    }
    EXPECT_EQ(report.added_joints.empty(), method == TwistMethod::ramp);
    EXPECT_EQ(warnings.size(), method == TwistMethod::ramp ? 2 : 0)
        << "girth, and the wrist's bend";
  }
}

TEST(Mend, AddsNoTwistJointsOverARamp) {
  Scene scene = untwisted(walker());
  mended(scene, {TwistMethod::ramp});
  const MendReport report = mended(scene);
  EXPECT_TRUE(report.steps.front().undone);
  EXPECT_LT(degrees(report.twist_error_rad.second), 4);
}

TEST(Mend, UsesTheRigsOwnTwistJoints) {
  Scene scene = walker();
  const MendReport report = mended(scene);
  EXPECT_EQ(scene.nodes[find_node(scene, "thigh_twist_01_l")].drive.kind, Drive::Kind::twist);
  EXPECT_THAT(report.added_joints, testing::Not(testing::Contains(HasSubstr("thigh"))));
}

TEST(Mend, LaterClipsDriveTheNewJointsAndCorrectives) {
  Scene scene = untwisted(walker());
  scene.clips.clear();
  Scene plain = scene;
  mended(plain);
  const MendReport report = mended(scene, {.correctives = true});
  EXPECT_GT(report.correctives, 8);
  EXPECT_LE(report.correctives, most_correctives);
  const auto pinch_in = [](const Scene& character) {
    return checked(retargeted(swinging(160, 100), character, {.contacts = false}).scene, "pinch")
        .value;
  };
  EXPECT_LT(pinch_in(plain), 15);
  EXPECT_LT(pinch_in(scene), pinch_in(plain) - 2);
}

TEST(Mend, RepairsBadWeightsAndLeavesGoodOnes) {
  const Scene clean = walker();
  const std::vector<Weights> good = skin_weights(clean);
  const MendOptions weights_alone{TwistMethod::off, false};
  Scene scene = clean;
  EXPECT_TRUE(mended(scene, weights_alone).steps.empty());

  const auto [world, points] = posed_at(clean, nullptr, 0);
  std::vector<Weights> bad = good;
  const Vec3 hand(world[find_node(clean, "hand_l")][3]);
  const Vec3 knee(world[find_node(clean, "calf_r")][3]);
  for (std::size_t v = 0; v < bad.size(); ++v) {
    if (distance(points[v].position, hand) < 0.07f) bad[v] = {{find_node(clean, "foot_r"), 1}};
    if (distance(points[v].position, knee + 0.05f * axis_z) < 0.05f) bad[v] = {};
  }
  set_skin_weights(scene, bad);
  EXPECT_EQ(checked(scene, "reach").status, Status::fail);
  EXPECT_EQ(checked(scene, "weights").status, Status::fail);

  mended(scene, weights_alone);
  EXPECT_EQ(checked(scene, "reach").status, Status::pass);
  EXPECT_EQ(checked(scene, "weights").status, Status::pass);
  const std::vector<Weights> after = skin_weights(scene);
  for (std::size_t v = 0; v < good.size(); ++v) {
    ASSERT_LT(weight_difference(after[v], good[v]), bad[v] == good[v] ? 1e-5f : 1.2f) << v;
  }
}

TEST(Mend, WeldsASplitSeam) {
  Scene scene = walker();
  Surface& surface = scene.meshes[0].surfaces[0];
  std::vector<VertexIndex> sources(surface.positions.size());
  std::iota(sources.begin(), sources.end(), 0);
  std::vector<VertexIndex> corners = surface.corners.copy();
  const VertexIndex copy = sources.size();
  const VertexIndex original = sources.emplace_back(std::exchange(corners[0], copy));
  select_vertices(surface, sources, corners);
  std::vector<Weights> weights = skin_weights(scene);
  const Weights right = weights[original];
  weights[copy] = {{scene.nodes[heaviest_joint(right)].parent, 1}};
  set_skin_weights(scene, weights);
  EXPECT_EQ(checked(scene, "seams").status, Status::fail);

  mended(scene, {TwistMethod::off, false});
  EXPECT_EQ(checked(scene, "seams").status, Status::pass);
  EXPECT_LT(weight_difference(skin_weights(scene)[copy], right), 1e-5f);
}

TEST(Mend, UndoesAStepThatMeasuresWorse) {
  Scene scene = retargeted(swinging(0, 110), walker(), {.contacts = false}).scene;
  // Rigid parts lose no girth, until they are smoothed into each other.
  std::vector<Weights> before = skin_weights(scene);
  for (Weights& it : before) keep_heaviest(it, 1);
  set_skin_weights(scene, before);
  const MendReport report = mended(scene, {TwistMethod::off, false, false, 10});
  ASSERT_EQ(report.steps.size(), 1);
  EXPECT_TRUE(report.steps[0].undone)
      << report.steps[0].before.pinch << " to " << report.steps[0].after.pinch;
  EXPECT_TRUE(skin_weights(scene) == before);
}

}  // namespace
}  // namespace ossa
