#include "ossa/mocap/capture.h"
#include "ossa/mocap/solve/body.h"
#include "ossa/mocap/solve/footage.h"
#include "ossa/model/pose.h"
#include "ossa/model/validate.h"
#include "support/expect.h"
#include "support/filming.h"

namespace ossa::mocap {
namespace {

using enum Mark;
using solver::limb_marks;
using testing::Contains;
using testing::Field;
using testing::IsEmpty;

Vec3 at(const Marks& marks, Mark mark) { return marks[static_cast<int>(mark)]; }
Vec3 hips(const Marks& marks) { return mix(at(marks, left_hip), at(marks, right_hip), 0.5f); }

Capture solved(const std::vector<View>& views, std::optional<float> height_m = 1.8f) {
  Warnings warnings;
  return solve(views, {height_m}, warnings);
}

Performance marks_of(const Capture& capture) {
  Performance marks;
  for (const CapturedFrame& frame : capture.frames) marks.push_back(frame.marks);
  return marks;
}

/// The mean distance of the limbs' joints about the hips, after one turn about the vertical. So a
/// body that leans is wrong.
float error_m(const Capture& capture, const Performance& truth) {
  const auto each_joint = [&](const auto& visit) {
    for (std::size_t f = 0; f < truth.size(); ++f) {
      const Marks& found = capture.frames.at(f).marks;
      for (const Mark m : limb_marks) {
        visit(at(found, m) - hips(found), at(truth[f], m) - hips(truth[f]));
      }
    }
  };
  float sine = 0, cosine = 0, sum_m = 0;
  each_joint([&](Vec3 a, Vec3 b) { sine += cross(a, b).y, cosine += dot(horizontal(a), b); });
  const Quat turn = turn_about(axis_y, std::atan2(sine, cosine));
  each_joint([&](Vec3 a, Vec3 b) { sum_m += distance(turn * a, b); });
  return sum_m / (truth.size() * limb_marks.size());
}

float travel_m(const Performance& marks) {
  return length(horizontal(hips(marks.back()) - hips(marks.front())));
}

float jitter(const Performance& marks) {
  float sum = 0;
  for (std::size_t f = 3; f < marks.size(); ++f) {
    for (const Mark m : limb_marks) {
      const auto back = [&](int i) { return at(marks[f - i], m) - hips(marks[f - i]); };
      sum += length(back(0) - 3.0f * back(1) + 3.0f * back(2) - back(3));
    }
  }
  return sum;
}

Vec3 joint_at(const Capture& capture, Role role, int frame) {
  const Scene& scene = capture.scene;
  const Pose pose = pose_at(scene, scene.clips.front(), frame / capture.fps);
  return world_transforms(scene, pose)[(*scene.declared_roles)[role]].translation;
}

void swap_sides(View& view, int begin, int end, Mark first) {
  for (int f = begin; f < end; ++f) {
    for (int m = static_cast<int>(first); m < mark_count; m += 2) {
      std::swap(view.frames[f].marks[m], view.frames[f].marks[m + 1]);
    }
  }
}

void lose(View& view, int begin, int end) {
  std::fill(view.frames.begin() + begin, view.frames.begin() + end, Sighting());
}

auto doubts_that(const char* words) { return Contains(Field(&Doubt::reason, HasSubstr(words))); }

TEST(Solve, TheBodysDerivativesMatchItsMovement) {
  using namespace solver;
  constexpr float step = 0.002f;
  BodyPose pose = pose_at_ease();
  for (int i = dof::spine; i < dof::count; ++i) pose.angles[i] += 0.5f * std::sin(1.7f * i);
  Points points;
  pose_points(pose, {}, points);
  for (int i = dof::spine; i < dof::count; ++i) {
    BodyPose moved = pose;
    moved.angles[i] += step;
    const Places places = pose_places(moved, {});
    for (Site s = 0; s < site_count; ++s) {
      Vec3 rate(0);
      for (const Slope& it : points[s].by_pose) rate += it.unknown == i ? it.rate : Vec3(0);
      ASSERT_TRUE(near(rate, (places[s] - points[s].at) / step, 0.003f)) << i << " " << s;
    }
  }
}

TEST(Solve, AWalkComesThroughNoiseGapsSwapsAndOutliers) {
  const Performance walk = acted("walk", 3);
  View view = filmed(walk);
  Performance raw(walk.size());
  for (std::size_t f = 0; f < raw.size(); ++f) {
    std::ranges::transform(view.frames[f].marks, raw[f].begin(), &Landmark::point);
  }
  swap_sides(view, 10, 16, left_knee);
  swap_sides(view, 60, 63, left_shoulder);
  lose(view, 40, 45);
  view.frames[25][left_wrist].pixel.x += 300;
  view.frames[70][right_knee].point.z = std::nanf("");
  const Capture capture = solved({view});

  EXPECT_LT(error_m(capture, walk), 0.03f);
  EXPECT_NEAR(travel_m(marks_of(capture)) / travel_m(walk), 1, 0.05f);
  EXPECT_LT(jitter(marks_of(capture)), jitter(raw) / 10);
  EXPECT_THAT(capture.doubts, IsEmpty());
  EXPECT_TRUE(capture.in_world);
  EXPECT_EQ(capture.frames[42].confidence, 0);
  EXPECT_GT(capture.frames[30].confidence, 0.8f);

  int planted = 0;
  float slid_m = 0;
  for (int f = 1; f < std::ssize(walk); ++f) {
    if (!capture.frames[f - 1].planted[0] || !capture.frames[f].planted[0]) continue;
    const auto moved_m = [&](Role role) {
      return distance(joint_at(capture, role, f - 1), joint_at(capture, role, f));
    };
    if (joint_at(capture, Role::left_toes, f - 1).y > 0.03f) continue;  // It rocks on its heel.
    ++planted, slid_m += std::min(moved_m(Role::left_foot), moved_m(Role::left_toes));
  }
  EXPECT_GT(planted, walk.size() / 3);
  EXPECT_LT(slid_m * 30 / planted, 0.01f);
}

TEST(Solve, TheClipPlaysTheFittedJointsOnConstantBones) {
  const Capture capture = solved({filmed(acted("gesture", 1))}, 1.6f);
  validate(capture.scene);
  EXPECT_FLOAT_EQ(capture.height_m, 1.6f);
  const auto shin_m = [&](int f) {
    return distance(joint_at(capture, Role::left_lower_leg, f),
                    joint_at(capture, Role::left_foot, f));
  };
  for (int f = 0; f < 30; ++f) {
    const Marks& marks = capture.frames[f].marks;
    EXPECT_TRUE(near(joint_at(capture, Role::right_hand, f), at(marks, right_wrist)));
    EXPECT_TRUE(near(joint_at(capture, Role::left_foot, f), at(marks, left_ankle)));
    EXPECT_NEAR(shin_m(f), shin_m(0), 1e-6f);
  }
}

TEST(Solve, ARolledAndTiltedCameraLeavesThePerformerUprightOnTheFloor) {
  const Performance talk = acted("talk", 1.5f);
  const Shot shot{.azimuth_deg = 20, .distance_m = 3.5f, .height_m = 2.6f, .roll_deg = 30};
  const Capture capture = solved({filmed(talk, shot)});
  EXPECT_LT(error_m(capture, talk), 0.035f);
  EXPECT_NEAR(joint_at(capture, Role::left_toes, 20).y, 0.02f, 0.01f);
}

TEST(Solve, AVideoOnItsSideOrUpsideDownComesOutUpright) {
  const Performance walk = acted("walk", 1.2f);
  for (const float roll_deg : {90.0f, 180.0f, -80.0f}) {
    const View view = filmed(walk, {.distance_m = 4, .roll_deg = roll_deg});
    Warnings warnings;
    const Capture capture = solve({&view, 1}, {1.8f}, warnings);
    EXPECT_LT(error_m(capture, walk), 0.035f) << roll_deg;
    EXPECT_THAT(warnings, Contains(HasSubstr("is turned")));
    // The camera that is reported still sees the video as it is stored.
    const Calibration& camera = capture.cameras[0];
    const Vec3 seen = camera.from_world.translation +
                      camera.from_world.rotation * at(capture.frames[9].marks, left_shoulder);
    const Vec2 pixel = camera.centre + camera.focal * Vec2(seen) / seen.z;
    EXPECT_LT(distance(pixel, view.frames[9][left_shoulder].pixel), 10);
  }
}

TEST(Solve, SomeoneWhoLiesDownIsNotStoodUp) {
  Performance take = acted("gesture", 1);
  const Marks still = take.front();
  for (Marks& marks : take) {
    for (int m = static_cast<int>(left_hip); m < mark_count; ++m) marks[m] = still[m];
    for (Vec3& p : marks) p = turn_about(axis_x, -pi / 2) * p + 0.15f * axis_y;
  }
  Warnings warnings;
  solve(std::vector{filmed(take, {.azimuth_deg = 90})}, {}, warnings);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("never stands")));
}

TEST(Solve, APlantedFootStandsOnItsSoleAndHoldsStill) {
  const Capture capture = solved({filmed(acted("idle", 1), {.noise = 3})});
  const Scene& scene = capture.scene;
  const NodeIndex foot = (*scene.declared_roles)[Role::left_foot];
  const Quat rest = world_transforms(scene, rest_pose(scene).local)[foot].rotation;
  const auto across = [&](int f) {
    const Pose pose = pose_at(scene, scene.clips.front(), f / 30.0f);
    return world_transforms(scene, pose)[foot].rotation * conjugate(rest) * axis_x;
  };
  for (int f = 0; f < 30; ++f) {
    EXPECT_LT(std::abs(across(f).y), 0.03f);
    EXPECT_LT(degrees(angle_between(across(f), across(0))), 2);
  }
}

TEST(Solve, PointsThatLeanAreStoodUp) {
  const Performance idle = acted("idle", 1.5f);
  View view = filmed(idle, {.azimuth_deg = 0, .distance_m = 3.5f});
  for (Sighting& seen : view.frames) {
    for (Landmark& mark : seen.marks) mark.point = turn_about(axis_x, radians(15)) * mark.point;
  }
  EXPECT_LT(error_m(solved({view}), idle), 0.035f);
}

TEST(Solve, AWalkTowardsTheCameraTellsItsFocalLength) {
  const Performance walk = acted("walk", 3);
  const Capture capture = solved({filmed(walk, {.azimuth_deg = 15, .focal = 1100})});
  EXPECT_NEAR(capture.cameras[0].focal.x, 1100, 110);
  EXPECT_NEAR(travel_m(marks_of(capture)) / travel_m(walk), 1, 0.1f);
}

TEST(Solve, KneesNeverBendBackwards) {
  Performance idle = acted("idle", 1);
  for (Marks& marks : idle) marks[static_cast<int>(left_knee)].z -= 0.15f;
  const Marks found = solved({filmed(idle, {.azimuth_deg = 90})}).frames[15].marks;
  const Vec3 thigh = at(found, left_knee) - at(found, left_hip);
  EXPECT_GT(angle_about(axis_x, thigh, at(found, left_ankle) - at(found, left_knee)), radians(-6));
}

TEST(Solve, PixelsAloneAndPointsAloneAreEnough) {
  const Performance walk = acted("walk", 2);
  const Capture flat = solved({filmed(walk, {.depth = Depth::none})});
  EXPECT_LT(error_m(flat, walk), 0.05f);
  EXPECT_NEAR(travel_m(marks_of(flat)) / travel_m(walk), 1, 0.1f);
  const Capture measured = solved({filmed(walk, {.depth = Depth::world})}, std::nullopt);
  EXPECT_LT(error_m(measured, walk), 0.015f);
  EXPECT_NEAR(measured.height_m, 1.8f, 0.03f);
  EXPECT_THAT(measured.cameras, IsEmpty());
  EXPECT_THAT(measured.doubts, IsEmpty());
}

TEST(Solve, TwoViewsAreSynchronisedAndCalibratedFromThePerformer) {
  const Performance gesture = acted("gesture", 2.5f);
  const Shot front{.azimuth_deg = 20, .distance_m = 3.5f, .depth = Depth::none};
  const Shot side{.azimuth_deg = -60, .distance_m = 4, .depth = Depth::none, .seed = 2};
  std::vector views{filmed(gesture, front), filmed(gesture, side)};
  views[1].frames.erase(views[1].frames.begin(), views[1].frames.begin() + 7);
  const Capture found = solved(views);
  EXPECT_NEAR(found.offsets_s[1], 7 / 30.0f, 0.02f);
  EXPECT_LT(error_m(found, gesture), 0.03f);

  views[0].calibration = camera_of(gesture, front);
  views[1].calibration = camera_of(gesture, side);
  Warnings warnings;
  const Capture known = solve(views, {.height_m = 1.5f}, warnings);
  EXPECT_LT(error_m(known, gesture), 0.02f);
  EXPECT_NEAR(known.height_m, 1.8f, 0.04f);
  EXPECT_THAT(warnings, Contains(HasSubstr("instead of the 1.50 m given")));
}

TEST(Solve, ViewsOfOneSlowMoveAreSynchronised) {
  // Nothing in it is quick enough to correlate.
  Performance take(50, acted("idle", 0.1f).front());
  for (int f = 0; f < std::ssize(take); ++f) {
    const Quat turn = turn_about(axis_z, 0.02f * f);
    for (const Mark m : {left_elbow, left_wrist, left_knee, left_ankle}) {
      const Vec3 root = at(take[f], m < left_hip ? left_shoulder : left_hip);
      take[f][static_cast<int>(m)] = root + turn * (at(take[f], m) - root);
    }
  }
  for (const int lag : {-12, 9}) {
    std::array views{filmed(take, {.azimuth_deg = 20, .distance_m = 3.5f}),
                     filmed(take, {.azimuth_deg = -50, .distance_m = 3.5f, .seed = 2})};
    std::vector<Sighting>& later = views[lag > 0].frames;
    later.erase(later.begin(), later.begin() + std::abs(lag));
    Warnings warnings;
    EXPECT_NEAR(solve(views, {1.8f}, warnings).offsets_s[1] * 30, lag, 1.1f);
    EXPECT_THAT(warnings, testing::Not(Contains(HasSubstr("at no offset"))));
  }
}

TEST(Solve, TPosesAtEitherEndAreTrimmedOff) {
  const Performance idle = acted("idle", 1.5f);
  Performance take(20, t_posed());
  take.insert(take.end(), idle.begin(), idle.end());
  take.insert(take.end(), 20, t_posed());
  const Capture capture = solved({filmed(take, {.azimuth_deg = 10})});
  EXPECT_NEAR(capture.start_s, 20 / 30.0f, 0.15f);
  EXPECT_NEAR(capture.frames.size(), idle.size(), 8);
  EXPECT_EQ(solved({filmed(Performance(20, t_posed()))}).frames.size(), 20);
}

TEST(Solve, ALongGapIsReported) {
  View view = filmed(acted("idle", 2));
  lose(view, 15, 45);
  const Capture capture = solved({view});
  ASSERT_THAT(capture.doubts, doubts_that("not seen"));
  EXPECT_NEAR(capture.doubts[0].time.start_s, 0.5f, 0.04f);
  EXPECT_NEAR(capture.doubts[0].time.end_s, 1.5f, 0.04f);
  EXPECT_LT(distance(hips(capture.frames[30].marks), hips(capture.frames[0].marks)), 0.1f);
}

TEST(Solve, LandmarksThatNoBodyFitsAreDoubted) {
  View view = filmed(acted("idle", 2));
  for (int f = 20; f < 35; ++f) {
    std::rotate(&view.frames[f][left_shoulder], &view.frames[f][left_wrist] + f % 3 * 4,
                &view.frames[f][right_toe]);
  }
  EXPECT_THAT(solved({view}).doubts, doubts_that("no body can move"));
}

TEST(Solve, FaintLandmarksAndSheerNoiseAreDoubted) {
  View view = filmed(acted("idle", 1.5f));
  for (int f = 10; f < 26; ++f) {
    for (Landmark& mark : view.frames[f].marks) mark.confidence = 0.2f;
  }
  EXPECT_THAT(solved({view}).doubts, doubts_that("little of the performer"));
  const View noisy = filmed(acted("idle", 1), {.noise = 20});
  EXPECT_THAT(solved({noisy}).doubts, doubts_that("no body can move"));
}

TEST(Solve, AFlipSeenByOneCameraIsDoubted) {
  Performance take = acted("idle", 3);
  for (int f = 30; f < 60; ++f) {
    const float t = (f - 30) / 30.0f;
    const Vec3 centre = hips(take[f]);
    const Quat turn = turn_about(axis_x, -2 * pi * ease(0, 1, t));
    for (Vec3& p : take[f]) p = centre + turn * (p - centre) + 3 * t * (1 - t) * axis_y;
  }
  EXPECT_THAT(solved({filmed(take, {.distance_m = 6})}).doubts, doubts_that("upside down"));
}

TEST(Solve, AStepOffATableTipsNothingAndEndsOnTheFloor) {
  Performance take = acted("idle", 3.5f);
  for (int f = 0; f < std::ssize(take); ++f) {
    const float t = std::clamp((f - 60) / 15.0f, 0.0f, 1.0f);
    for (Vec3& p : take[f]) p += Vec3(0, 1 - t * t, 1.2f * t);
  }
  const Capture capture = solved({filmed(take, {.azimuth_deg = 80})});
  EXPECT_LT(error_m(capture, take), 0.03f);
  EXPECT_NEAR(joint_at(capture, Role::left_toes, 20).y, 1.02f, 0.05f);
  EXPECT_NEAR(joint_at(capture, Role::left_toes, 95).y, 0.02f, 0.02f);
}

TEST(Solve, AGlideAtALowerLevelIsDoubted) {
  Performance take = acted("idle", 3.5f);
  for (int f = 40; f < std::ssize(take); ++f) {
    const float t = (f - 40) / 15.0f;
    for (Vec3& p : take[f]) p += Vec3(0, -std::min(t * t, 1.0f), 0.6f * t);
  }
  const Capture capture = solved({filmed(take, {.azimuth_deg = 90, .distance_m = 6})});
  EXPECT_THAT(capture.doubts, doubts_that("lower level"));
  EXPECT_THAT(capture.doubts, doubts_that("no foot is planted"));
  EXPECT_NEAR(joint_at(capture, Role::left_toes, 90).y, 0.02f, 0.1f);
}

TEST(Solve, APanningCameraDoesNotHideTheTravel) {
  const Performance walk = acted("walk", 2.5f);
  const Shot shot{.azimuth_deg = 90, .focal = 1600};
  View view = filmed(walk, shot);
  const Vec2 centre(960, 540);
  for (int f = 0; f < std::ssize(walk); ++f) {
    constexpr float step_rad = 0.008f;
    for (Landmark& mark : view.frames[f].marks) {
      const Vec3 ray =
          turn_about(axis_y, (f - 37) * step_rad) * Vec3(mark.pixel - centre, shot.focal);
      mark.pixel = centre + shot.focal * Vec2(ray) / ray.z;
    }
    view.frames[f].camera_shift.x = shot.focal * step_rad;
  }
  const Capture capture = solved({view});
  EXPECT_NEAR(travel_m(marks_of(capture)) / travel_m(walk), 1, 0.1f);
  EXPECT_LT(error_m(capture, walk), 0.03f);
}

TEST(Solve, WithoutLegsInThePictureTheBodyJustStands) {
  View view = filmed(acted("gesture", 1.5f), {.azimuth_deg = 0});
  for (Sighting& seen : view.frames) {
    std::fill(&seen[left_hip], &seen[right_toe] + 1, Landmark());
  }
  const Capture capture = solved({view});
  EXPECT_FALSE(capture.in_world);
  EXPECT_NEAR(hips(capture.frames[20].marks).y, 0.94f, 0.05f);
  EXPECT_LT(travel_m(marks_of(capture)), 0.1f);
}

TEST(Solve, FingersFollowAHandThatIsSeenAndRelaxAfterwards) {
  const Performance take(75, t_posed());
  View view = filmed(take, {.depth = Depth::world});
  HandSighting flat{.confidence = 1};
  for (int i = 1; i < hand_mark_count; ++i) {
    const int finger = (i - 1) / 4, bone = (i - 1) % 4;
    flat.marks[i] = {.point = {0.09f + 0.03f * bone, 0, 0.05f - 0.02f * finger}, .confidence = 1};
  }
  flat.marks[0].confidence = 1;
  for (int f = 0; f < 30; ++f) view.frames[f].hands[0] = flat;
  const Capture capture = solved({view});
  const auto curl_deg = [&](Side side, int f) {
    const auto joint = [&](int bone) {
      return joint_at(capture, finger_role(side, Finger::middle, bone), f);
    };
    return degrees(angle_between(joint(1) - joint(0), joint(2) - joint(1)));
  };
  EXPECT_LT(curl_deg(Side::left, 10), 3);
  EXPECT_GT(curl_deg(Side::right, 10), 15);
  EXPECT_NEAR(curl_deg(Side::left, 70), curl_deg(Side::right, 70), 1);
  for (int f = 1; f < 75; ++f) EXPECT_NEAR(curl_deg(Side::left, f), curl_deg(Side::left, f - 1), 4);
}

TEST(Solve, ALongTakeHasNoSeams) {
  const Performance talk = acted("talk", 20);
  const Capture capture = solved({filmed(talk, {.azimuth_deg = 30})});
  EXPECT_LT(error_m(capture, talk), 0.03f);
  for (std::size_t f = 2; f < talk.size(); ++f) {
    const auto back = [&](int i) { return hips(capture.frames[f - i].marks); };
    ASSERT_LT(length(back(0) - 2.0f * back(1) + back(2)), 0.003f) << f;
  }
}

TEST(Solve, OneOrTwoFramesGiveAPose) {
  for (const int frames : {1, 2}) {
    const Performance take = acted("idle", frames / 30.0f);
    const Capture capture = solved({filmed(take)});
    validate(capture.scene);
    EXPECT_LT(error_m(capture, take), 0.06f);
  }
}

TEST(Solve, RefusesWhatCannotBeSolved) {
  const Performance idle = acted("idle", 0.2f);
  const View good = filmed(idle);
  View empty = good, slow = good, tiny = filmed(idle, {.depth = Depth::world});
  lose(empty, 0, 6);
  slow.fps = 25;
  for (Sighting& seen : tiny.frames) {
    for (Landmark& mark : seen.marks) mark.point /= 100;
  }
  View shares = good;
  for (Sighting& seen : shares.frames) {
    for (Landmark& mark : seen.marks) mark.pixel /= Vec2(1920, 1080);
  }
  EXPECT_THAT(error_of([&] { solved({shares}); }), HasSubstr("give landmarks in pixels"));
  EXPECT_THAT(error_of([&] { solved({}); }), HasSubstr("no view"));
  EXPECT_THAT(error_of([&] { solved({good}, 180); }), HasSubstr("in metres"));
  EXPECT_THAT(error_of([&] { solved({empty}); }), HasSubstr("shot: no frame shows a person"));
  EXPECT_THAT(error_of([&] { solved({good, slow}); }), HasSubstr("25 frames a second"));
  EXPECT_THAT(error_of([&] { solved({good, tiny}); }), HasSubstr("solve them alone"));
  EXPECT_THAT(error_of([&] { solved({tiny}); }), HasSubstr("check the unit"));
}

}  // namespace
}  // namespace ossa::mocap
