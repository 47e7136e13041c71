#include "ossa/model/humanoid.h"
#include "ossa/rig/fit/hints.h"
#include "rig/fit/shapes.h"
#include "support/expect.h"

namespace ossa {
namespace {

using enum Role;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

/// The mean distance of the twelve limb joints from the true ones, in percent of height.
float joint_pct(const BareShape& shape, const BodyFit& fit) {
  float sum = 0;
  for (const Limb& limb : all_limbs) {
    for (const Role role : {limb.upper, limb.lower, limb.end}) {
      sum += distance(*fit.joints[role], transform_point(fit.placement, *shape.joints[role]));
    }
  }
  return 100 * sum / (12 * fit.height);
}

std::vector<std::string> doubts_of(const BodyFit& fit) {
  std::vector<std::string> kinds(fit.doubts.size());
  std::ranges::transform(fit.doubts, kinds.begin(), &FitDoubt::kind);
  return kinds;
}

BareShape with_arms_turned(float angle_deg) {
  return bare_mannequin({{left_upper_arm, turn_about(axis_z, radians(angle_deg))},
                         {right_upper_arm, turn_about(axis_z, radians(-angle_deg))}});
}

const BodyFit& plain_fit() {
  static const BodyFit fit = bare_mannequin().fit();
  return fit;
}

TEST(FitBody, FindsTheMannequinsJointsAndMovesNoVertex) {
  const BodyFit& fit = plain_fit();
  EXPECT_LT(joint_pct(bare_mannequin(), fit), 1.5f);
  EXPECT_EQ(fit.placement, Transform());
  EXPECT_EQ(fit.confidence, 1);
  EXPECT_THAT(fit.chains, IsEmpty());
  EXPECT_EQ(*fit.joints[left_hand], *fit.joints[right_hand] * Vec3(-1, 1, 1));
}

TEST(FitBody, PutsEachFingersJointsInsideThatFinger) {
  const BareShape shape = bare_mannequin();
  for (const Side side : both_sides) {
    for (const Finger finger : all_fingers) {
      const Role last = finger_role(side, finger, 2);
      ASSERT_TRUE(plain_fit().joints[last]) << role_name(last);
      EXPECT_TRUE(near(*plain_fit().joints[last], *shape.joints[last], 0.012f)) << role_name(last);
    }
  }
}

TEST(FitBody, GivesTheSameJointsInAnyOrientationAndUnit) {
  for (const Quat turn : {turn_between(axis_y, axis_z, -axis_y, axis_x),
                          turn_between(axis_y, axis_z, axis_x, -axis_z)}) {
    const BodyFit fit = bare_mannequin().move({.rotation = turn, .scale = Vec3(1000)}).fit();
    for (const Role role : all_roles) {
      if (!plain_fit().joints[role]) continue;
      EXPECT_TRUE(near(*fit.joints[role] / 1000.0f, *plain_fit().joints[role], 0.005f))
          << role_name(role);
    }
  }
}

TEST(FitBody, StandsUpABodyThatFacesNoAxis) {
  const BareShape shape = bare_mannequin().move({{5, -2, 1}, turn_about(axis_y, radians(147))});
  const BodyFit fit = shape.fit();
  EXPECT_LT(joint_pct(shape, fit), 1.5f);
  EXPECT_NEAR(fit.joints[hips]->x, 0, 0.005f);
}

TEST(FitBody, WarnsOfArmsAgainstTheBody) {
  const BareShape shape = with_arms_turned(-32);
  const BodyFit fit = shape.fit();
  EXPECT_LT(joint_pct(shape, fit), 2);
  EXPECT_THAT(doubts_of(fit), ElementsAre("arms_down"));
  EXPECT_GE(fit.confidence, passing_confidence);
}

TEST(FitBody, FitsACartoonAndTakesNoEarsForArms) {
  const BareShape shape = bare_cartoon();
  const BodyFit fit = shape.fit();
  EXPECT_LT(joint_pct(shape, fit), 2);
  EXPECT_GE(fit.confidence, passing_confidence);
  EXPECT_FALSE(fit.joints[left_index_proximal]);
}

TEST(FitBody, GivesAChainToEveryFingerHoweverMany) {
  const BodyFit three = bare_cartoon(3).fit();
  EXPECT_TRUE(three.joints[right_ring_distal]);
  EXPECT_FALSE(three.joints[right_little_distal]);
  const BodyFit six = bare_cartoon(6).fit();
  EXPECT_TRUE(six.joints[right_little_distal]);
  EXPECT_EQ(std::ranges::count(six.chains, right_hand, &JointChain::parent), 1);
}

TEST(FitBody, LooksPastHolesASkirtACapeAndASword) {
  BareShape shape = with_arms_turned(45);
  std::erase_if(shape.triangles, [](const Triangle& it) { return it[0] % 29 == 0; });
  const Vec3 grip = *shape.joints[right_middle_proximal];
  shape.add_rod({0, 1.05f, 0}, {0, 0.5f, 0}, 0.14f, 0.32f)
      .add_quad({-0.3f, 1.5f, -0.13f}, {0.6f, 0, 0}, {0, -1.2f, -0.3f})
      .add_rod(grip - 0.1f * axis_z, grip + axis_z, 0.02f, 0.02f);
  const BodyFit fit = shape.fit();
  EXPECT_LT(joint_pct(shape, fit), 2);
  EXPECT_THAT(doubts_of(fit), ElementsAre("hips_hidden"));
  EXPECT_THAT(fit.strays, IsEmpty());
  EXPECT_THAT(fit.chains, IsEmpty());
}

TEST(FitBody, ReportsAndIgnoresAWallAFloorAndAFarCrumb) {
  BareShape shape = bare_mannequin();
  const VertexIndex wall = shape.positions.size();
  shape.add_quad({-2, -0.5f, -0.3f}, {4, 0, 0}, {0, 3, 0})
      .add_rod({0, -0.1f, 0}, {0, 0, 0}, 0.5f, 0.5f)
      .add_rod({9, 1, 0}, {9, 1.1f, 0}, 0.05f, 0.05f);
  const BodyFit fit = shape.fit();
  ASSERT_EQ(fit.strays.size(), 3);
  const auto is_wall = [&](const StrayPart& it) {
    return it.vertices[0] == wall && it.vertices.size() == 4;
  };
  EXPECT_EQ(std::ranges::count_if(fit.strays, is_wall), 1);
  EXPECT_NEAR(fit.height, plain_fit().height, 1e-4f);
  EXPECT_LT(joint_pct(shape, fit), 1.5f);
}

TEST(FitBody, CutsOffAFloorThatIsOfOnePieceWithTheFeet) {
  BareShape shape = bare_mannequin();
  const Vec3 sole = std::ranges::min(shape.positions, {}, [](Vec3 p) { return p.y; });
  for (const float x : {-0.7f, 0.7f}) {
    for (const float z : {-0.7f, 0.7f}) shape.add_quad(sole, x * axis_x, z * axis_z);
  }
  const BodyFit fit = shape.fit();
  EXPECT_EQ(fit.strays.size(), 1);
  EXPECT_LT(joint_pct(shape, fit), 2);
}

TEST(FitBody, RunsAChainDownATail) {
  const Vec3 root(0, 0.98f, -0.05f);
  const Vec3 tip(0, 0.6f, -0.7f);
  const BodyFit fit = bare_mannequin().add_rod(root, tip, 0.045f, 0.02f).fit();
  ASSERT_EQ(fit.chains.size(), 1);
  const std::vector<Vec3>& points = fit.chains[0].points;
  EXPECT_TRUE(near(local_point(fit.placement, points.back()), tip, 0.05f));
  for (const Vec3 p : points) {
    EXPECT_LT(length(reject(local_point(fit.placement, p) - root, unit(tip - root))), 0.04f);
  }
}

TEST(FitBody, DoesNotPassAFrozenStride) {
  const BodyFit fit = bare_mannequin({{left_upper_leg, turn_about(axis_x, radians(20))},
                                      {right_upper_leg, turn_about(axis_x, radians(-20))}})
                          .fit();
  EXPECT_THAT(doubts_of(fit), Contains("stride"));
  EXPECT_LT(fit.confidence, passing_confidence);
}

TEST(FitBody, RefusesWhatIsNoHumanoid) {
  BareShape log;
  log.add_rod({0, 0, 0}, {0, 2, 0}, 0.1f, 0.4f);
  EXPECT_THAT(error_of([&] { log.fit(); }), HasSubstr("no limbs"));
  BareShape dog;
  dog.add_rod({0, 0.6f, -0.6f}, {0, 0.6f, 0.8f}, 0.16f, 0.16f)
      .add_rods({0.1f, 0.6f, 0.4f}, {0.12f, 0, 0.4f}, 0.05f, 0.04f)
      .add_rods({0.1f, 0.6f, -0.5f}, {0.12f, 0, -0.5f}, 0.05f, 0.04f);
  EXPECT_THAT(error_of([&] { dog.fit(); }), HasSubstr("--like"));
  EXPECT_THAT(error_of([] { BareShape().fit(); }), HasSubstr("no surface"));
}

TEST(FitBody, FacesWhereItIsTold) {
  const BodyFit fit = bare_mannequin().fit({.facing = -axis_z});
  EXPECT_TRUE(near(fit.placement.rotation * axis_z, -axis_z));
}

TEST(FitBody, SolvesTheRestRoundAPin) {
  FitOptions options;
  const Vec3 wrist = *plain_fit().joints[left_hand];
  const Vec3 elbow = *plain_fit().joints[left_lower_arm];
  options.pins[left_hand] = mix(wrist, elbow, 0.3f);
  const BodyFit fit = bare_mannequin().fit(options);
  EXPECT_TRUE(near(*fit.joints[left_hand], *options.pins[left_hand], 1e-4f));
  EXPECT_GT(fit.joints[left_lower_arm]->y, elbow.y + 0.01f);
  EXPECT_TRUE(near(*fit.joints[right_hand], *plain_fit().joints[right_hand], 0.01f));

  options.pins[left_hand] = 1000.0f * wrist;
  EXPECT_THAT(error_of([&] { bare_mannequin().fit(options); }), HasSubstr("own space and units"));
}

TEST(FitBody, IsRescuedByPins) {
  BareShape skittle;
  skittle.add_rod({0, 0, 0}, {0, 1.8f, 0}, 0.3f, 0.2f);
  FitOptions options{.up = axis_y};
  options.pins[left_hand] = Vec3(0.2f, 0.9f, 0);
  options.pins[right_hand] = Vec3(-0.2f, 0.9f, 0);
  const BodyFit fit = skittle.fit(options);
  EXPECT_TRUE(near(*fit.joints[left_hand], *options.pins[left_hand], 1e-4f));
  EXPECT_GT(fit.joints[head]->y, fit.joints[left_upper_arm]->y);
  EXPECT_THAT(doubts_of(fit), Contains("legs_hidden"));
}

TEST(RigHints, AreWrittenInTheMeshsOwnSpaceAndVouchForNoGuess) {
  BodyFit fit = plain_fit();
  fit.placement = {{0, 1, 0}, turn_between(axis_z, -axis_y, axis_y, axis_z)};
  fit.doubts = {{.kind = "legs_hidden", .guessed = {left_foot}}};
  const RigHints hints = parse_hints(print_hints(fit, {}));
  EXPECT_EQ(hints.fit.up, axis_z);
  EXPECT_EQ(hints.fit.facing, -axis_y);
  EXPECT_TRUE(near(transform_point(fit.placement, *hints.fit.pins[right_foot]),
                   *fit.joints[right_foot], 1e-3f));
  EXPECT_FALSE(hints.fit.pins[left_foot]);
}

TEST(RigHints, TakeAnyPresetsNamesAndNameTheLineOfAMistake) {
  const RigHints hints = parse_hints(
      "[joints]\nleftHand = [1, 2, 3]\n\"mixamorig:Head\" = [0, 1.5, 0]\n[sockets]\nsocket.hand.L "
      "= [0, 1, 2]");
  EXPECT_EQ(hints.fit.pins[left_hand], Vec3(1, 2, 3));
  EXPECT_TRUE(hints.fit.pins[head]);
  EXPECT_EQ(hints.sockets.at(0).name, "socket.hand.L");
  for (const auto& [text, message] :
       {std::pair("[joints]\nelbow = [0, 0, 0]", "line 2: elbow: no joint"),
        std::pair("[joints]\nhead = [0, 0]", "three numbers"),
        std::pair("[joints]\nhips = [0, 0, 0]\npelvis = [0, 0, 0]", "twice"),
        std::pair("[sockets]\nhat = [0, 0, 0]", "socket.head"),
        std::pair("head = [0, 0, 0]", "under [joints]")}) {
    EXPECT_THAT(error_of([&] { parse_hints(text); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace ossa
