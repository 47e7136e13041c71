#include "check/planting.h"
#include "ossa/check/baseline.h"
#include "ossa/check/limb_roll.h"
#include "ossa/model/edit.h"

namespace ossa {
namespace {

/// The worst place, which must be a failure of that kind.
Place failure(const Scene& scene, const std::string& check, std::string_view kind,
              const CheckOptions& options = {}) {
  const CheckResult result = run_check(scene, check, options);
  EXPECT_EQ(result.status, Status::fail) << result.summary;
  Place worst = result.places.empty() ? Place() : result.places.front();
  EXPECT_EQ(worst.kind, kind) << result.summary;
  return worst;
}

Scene shifted(Vec3 by) {
  return displaced(clean_walker(), [by](float) { return by; });
}

/// Tips the mannequin onto its back, with its pelvis at that height.
Scene lying(float height_m, float toe_point_deg) {
  return performing(1, [&](float, Poser& poser) {
    for (const Side side : both_sides) poser.turn(leg(side).end, axis_x, toe_point_deg);
    poser.turn(Role::hips, axis_x, -90);
    poser.pelvis.y = height_m;
  });
}

TEST(RollCheck, UnwrapsARollPastHalfATurn) {
  const Place place = failure(wrung(200), "roll", "leftLowerArm");
  EXPECT_NEAR(place.value, 200, 25);
  EXPECT_GT(place.value, 180);
  EXPECT_NEAR(*place.time_s, 0.5f, 0.04f);
}

TEST(RollCheck, TracesEveryFrameAndKeepsNamesFromBeingFormulas) {
  Scene scene = wrung(120);
  scene.clips[0].name = "=cmd|\"x\"";
  const std::string csv = roll_trace(scene, {});
  EXPECT_TRUE(csv.starts_with("clip,frame,time_s,segment,joint,neighbour,roll_deg,share\n"));
  EXPECT_NE(csv.find("\n\"'=cmd|\"\"x\"\"\",30,0.5000,leftLowerArm,"), std::string::npos);
}

TEST(ClipCheck, FindsAFrameThatStandsOutAndAStepThatStays) {
  for (const float until_s : {0.51f, infinity}) {
    Scene scene = rekeyed(clean_walker(), "upperarm_r", [&](float time_s, Transform& local) {
      if (time_s > 0.49f && time_s < until_s) local.rotation *= turn_about(axis_y, radians(40));
    });
    scene.clips[0].loop = false;
    const Place place = failure(scene, "clip", "pop");
    EXPECT_EQ(place.joint, "upperarm_r");
    EXPECT_NEAR(*place.time_s, 0.5f, 0.01f);
  }
}

TEST(ClipCheck, AQuickSwingIsNoPop) {
  EXPECT_EQ(run_check(wrung(170), "clip").status, Status::pass);
}

TEST(ClipCheck, FindsAJumpOfTheBody) {
  const Scene scene =
      displaced(clean_walker(), [](float t) { return axis_x * (t > 0.5f ? 0.4f : 0); });
  EXPECT_NEAR(*failure(scene, "clip", "jump").time_s, 0.52f, 0.03f);
}

TEST(ClipCheck, FindsKeysThatAreNotNumbers) {
  Scene scene = wrung(10);
  Curve& curve = scene.clips[0].channels.back().curve;
  std::vector<float> values = curve.values.copy();
  values[3 * 6] = std::nanf("");
  curve.values = values;
  const std::vector<BadKey> bad = patch_bad_keys(scene);
  const Place place = failure(scene, "clip", "nan", {.bad_keys = bad});
  EXPECT_EQ(place.joint, "lowerarm_l");
  EXPECT_NEAR(*place.time_s, 0.2f, 0.01f);
}

TEST(ClipCheck, FindsABoneThatGrows) {
  const Scene scene = rekeyed(clean_walker(), "hand_r", [](float time_s, Transform& local) {
    local.translation *= 1 + 0.3f * ease(0.5f, 0, std::abs(time_s - 0.5f));
  });
  const Place place = failure(scene, "clip", "bone_length");
  EXPECT_EQ(place.joint, "hand_r");
  EXPECT_NEAR(place.value, 30, 0.5f);
}

TEST(ClipCheck, FindsWrongUnits) {
  for (const float factor : {100.0f, 0.01f}) {
    const auto scale = [&](float, Transform& local) { local.translation *= factor; };
    failure(rekeyed(clean_walker(), "pelvis", scale), "clip", "units");
  }
}

TEST(ClipCheck, FindsALoopThatDoesNotClose) {
  Scene scene = rekeyed(clean_walker(), "head", [](float time_s, Transform& local) {
    local.rotation *= turn_about(axis_x, radians(25) * time_s);
  });
  EXPECT_EQ(failure(scene, "clip", "loop_seam").joint, "head");
  scene.clips[0].loop = false;
  EXPECT_EQ(run_check(scene, "clip").status, Status::pass);
}

TEST(ClipCheck, ALoopMayTurnButNotTip) {
  const auto turning = [](Vec3 axis) {
    Scene scene = performing(
        1, [&](float time_s, Poser& poser) { poser.turn(Role::hips, axis, 20 * time_s); });
    scene.clips[0].loop = true;
    return scene;
  };
  EXPECT_EQ(run_check(turning(axis_y), "clip").status, Status::pass);
  EXPECT_EQ(failure(turning(axis_x), "clip", "loop_seam").joint, "pelvis");
}

TEST(ClipCheck, FindsAnAxisOffsetOnTheRootOrTheHips) {
  for (const std::string_view joint : {"root", "pelvis"}) {
    const Scene scene = rekeyed(clean_walker(), joint, [](float, Transform& local) {
      local = Transform{.rotation = turn_about(axis_x, radians(90))} * local;
    });
    EXPECT_EQ(failure(scene, "clip", "axis").joint, joint);
  }
}

TEST(ClipCheck, ASleeperAndASwimmerMayLie) {
  EXPECT_EQ(run_check(lying(0.11f, 0), "clip").status, Status::pass);
  EXPECT_EQ(run_check(lying(-0.1f, 50), "clip").status, Status::pass);
}

TEST(ClipCheck, FindsAClipThatMovesNoSkin) {
  Scene scene = clean_walker();
  NodeChannel channel = scene.clips[0].channels.front();
  channel.node = add_node(scene, {.name = "stranger", .kind = NodeKind::joint});
  scene.clips[0].channels = {channel};
  EXPECT_EQ(failure(scene, "clip", "no_effect").clip, "walk");
}

TEST(FeetCheck, FindsFloatingAndSinking) {
  EXPECT_NEAR(failure(shifted(0.05f * axis_y), "feet", "floating").value, 50, 5);
  EXPECT_NEAR(failure(shifted(-0.05f * axis_y), "feet", "sinking").value, 50, 5);
}

TEST(FeetCheck, FindsSliding) {
  const Scene scene = displaced(clean_walker(), [](float t) { return 0.2f * t * axis_x; });
  const Place place = failure(scene, "feet", "sliding");
  EXPECT_NEAR(place.value, 200, 25);
  EXPECT_THAT(place.joint, HasSubstr("foot_"));
  failure(without_skin(scene), "feet", "sliding");
}

TEST(FeetCheck, APirouetteSlidesOnlyIfItsAxisMissesTheFoot) {
  const auto spinning_about = [](Vec3 axis_at) {
    return performing(1.5f, [axis_at](float time_s, Poser& poser) {
      const float angle_deg = 540 * time_s;
      poser.turn(Role::right_upper_leg, axis_x, -50);
      poser.turn(Role::hips, axis_y, angle_deg);
      poser.pelvis = axis_at + angleAxis(radians(angle_deg), axis_y) * (poser.pelvis - axis_at);
    });
  };
  EXPECT_EQ(run_check(spinning_about({0.11f, 0, 0.04f}), "feet").status, Status::pass);
  failure(spinning_about({0.3f, 0, 0.04f}), "feet", "sliding");
}

TEST(FeetCheck, AWalkOnTheSpotIsJudgedByItsGroundVelocity) {
  Scene scene =
      retargeted(clean_walker(), clean_walker(), {.root_space = RootSpace::in_place}).scene;
  scene.clips = {scene.clips.back()};
  EXPECT_EQ(run_check(scene, "feet").status, Status::pass);
  scene.clips[0].ground_velocity *= 0.7f;
  failure(scene, "feet", "sliding");
  scene.clips[0].ground_velocity = Vec3(0);
  scene.clips[0].root_space = RootSpace::unknown;
  EXPECT_EQ(run_check(scene, "feet").status, Status::pass);
}

TEST(FeetCheck, AJumpPassesAndASwimmerIsUnchecked) {
  const Scene jump = performing(1.5f, [](float time_s, Poser& poser) {
    poser.pelvis.y += std::max(0.0f, 0.8f - 4.9f * square(time_s - 0.75f));
  });
  EXPECT_EQ(run_check(jump, "feet").status, Status::pass);
  EXPECT_EQ(run_check(lying(-0.1f, 50), "feet").status, Status::unchecked);
}

TEST(Baseline, ExcusesWhatTheTrustedRigShowsAndNoMore) {
  std::vector<CheckResult> results{run_check(wrung(160), "pinch")};
  std::vector<BaselineValue> same, better;
  for (const Place& it : results[0].places) {
    same.push_back({"pinch", it.clip, it.kind, it.value});
    better.push_back({"pinch", it.clip, it.kind, it.value / 2});
  }
  std::vector<CheckResult> other = results;
  EXPECT_FALSE(apply_baseline(results, std::vector{BaselineValue{"pinch", "run", "elbow", 99}}));
  EXPECT_TRUE(apply_baseline(results, same));
  EXPECT_EQ(results[0].status, Status::pass);
  EXPECT_EQ(results[0].clips[0].status, Status::pass);
  apply_baseline(other, better);
  EXPECT_EQ(other[0].status, Status::fail);
}

}  // namespace
}  // namespace ossa
