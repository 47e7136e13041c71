#include "ossa/perform/scene/checks.h"
#include "ossa/perform/scene/mime.h"
#include "perform/cast.h"
#include "support/expect.h"

namespace ossa::perform {
namespace {

Line saying(float start_s, std::vector<int> listeners) {
  constexpr std::string_view text = "A word about the weather";
  return {start_s, 2, std::string(text), mime_text(text, 2), std::move(listeners)};
}

/// One walks up to the other and stops at 4 s, they talk, and from 9 s the first runs off.
std::vector<Player> meeting() {
  return {{.name = "ada",
           .repertoire = rehearsed_mannequin(),
           .position = {-4, 0, 1},
           .facing = {pi / 2},
           .waypoints = {{.to = Vec3(-2, 0, 1), .start_s = 0.5f},
                         {.to = Vec3(-1, 0, 0),
                          .arrival_s = 4,
                          .facing = Facing{0, Target{.player = 1}}},
                         {.to = Vec3(-1, 0, -9), .start_s = 9, .gait = Intent::run}},
           .beats = {{1, 2, Intent::gesture}},
           .lines = {saying(4.5f, {1})}},
          {.name = "ben",
           .repertoire = rehearsed_mannequin(),
           .facing = {-pi / 2},
           .lines = {saying(6.8f, {0})}}};
}

const std::vector<Recording>& recorded_meeting() {
  static const std::vector<Recording> recordings = [] {
    Stage stage(meeting());
    return record_stage(stage, 14 * 30, 30);
  }();
  return recordings;
}

TEST(StagedScene, ACourseKeepsItsTimesAndRefusesThoseThatItCannot) {
  Player player = meeting().front();
  const Course course(player);
  EXPECT_EQ(course.position_at(0.5), player.position);
  EXPECT_TRUE(near(course.position_at(3.999), {-1, 0, 0}, 1e-4f));
  EXPECT_GT(distance(course.position_at(3.5), {-1, 0, 0}), 0.05f);
  EXPECT_NEAR(distance(course.position_at(10.7), course.position_at(10.9)), 0.2f * 4.4f, 1e-3f);

  player.waypoints[2].start_s = 3;
  EXPECT_THAT(error_of([&] { Course{player}; }), HasSubstr("on the way until 4.00 s"));
  player.waypoints[1].arrival_s = 1;
  EXPECT_THAT(error_of([&] { Course{player}; }), HasSubstr("cannot be reached by 1 s"));
}

TEST(StagedScene, SeekingEqualsPlaying) {
  Stage sought(meeting());
  for (const int frame : {400, 31, 290, 289, 0, 150}) {
    sought.seek(frame / 30.0 + 0.0123);
    sought.seek(frame / 30.0);
    for (const int player : {0, 1}) {
      const RecordedFrame& played = recorded_meeting()[player].frames[frame];
      EXPECT_TRUE(std::ranges::equal(sought.performer(player).local(), played.local));
      EXPECT_TRUE(
          std::ranges::equal(sought.performer(player).morph_weights(), played.morph_weights));
      EXPECT_EQ(sought.performer(player).placement(), played.placement);
    }
  }
  Stage played(meeting());
  for (int frame = 0; frame <= 250; ++frame) played.seek(frame / 23.976);
  sought.seek(250 / 23.976);
  EXPECT_TRUE(std::ranges::equal(sought.performer(0).local(), played.performer(0).local()));
}

TEST(StagedScene, AWalkAStopDialogueAndARunPassEveryCheck) {
  const std::vector<Recording>& recordings = recorded_meeting();
  for (const auto check : {check_frozen_speakers, check_planted_feet, check_pops}) {
    const CheckResult result = check(recordings);
    EXPECT_EQ(result.status, Status::pass) << result.summary;
  }
  const auto decision = [&](int player, float time_s) {
    return recordings[player].frames[std::lround(30 * time_s)].decision;
  };
  EXPECT_EQ(decision(0, 2).intent, Intent::walk);
  EXPECT_EQ(decision(0, 5.5f).intent, Intent::talk);
  EXPECT_EQ(decision(1, 5.5f).intent, Intent::react);
  EXPECT_EQ(decision(0, 11).intent, Intent::run);
  for (int frame = 0; frame < 14 * 30; ++frame) {
    const float time_s = frame / 30.0f;
    const bool is_still = time_s < 0.5f || (time_s > 4.3f && time_s < 9) || time_s > 13;
    EXPECT_TRUE(!is_still || decision(0, time_s).planted == (std::array{true, true})) << time_s;
    EXPECT_EQ(decision(1, time_s).planted, (std::array{true, true}));
  }
}

TEST(StagedScene, CornersAboutTurnsAndShortStepsDoNotPop) {
  Stage stage({{.name = "ada",
                .repertoire = rehearsed_mannequin(),
                .waypoints = {{.to = Vec3(0, 0, 6), .gait = Intent::run},
                              {.to = Vec3(6, 0, 6), .gait = Intent::run},
                              {.to = Vec3(2, 0, 6.5f), .speed_m_s = 3},
                              {.wait_s = 0.5f, .facing = Facing{pi / 2}},
                              {.to = Vec3(1.9f, 0, 6.4f), .wait_s = 0.5f}}}});
  const int frames = std::lround(60 * (stage.end_s() + 1));
  const std::vector<Recording> recordings = record_stage(stage, frames, 60);
  for (const auto check : {check_planted_feet, check_pops}) {
    const CheckResult result = check(recordings);
    EXPECT_EQ(result.status, Status::pass) << result.summary;
  }
}

TEST(StagedScene, AFrozenSpeakerFails) {
  std::vector<Player> cast = meeting();
  cast[1].repertoire = rehearse(make_mannequin(), {.procedural = false});
  Stage stage(std::move(cast));
  const CheckResult result = check_frozen_speakers(record_stage(stage, 9 * 30, 30));
  EXPECT_EQ(result.status, Status::fail);
  ASSERT_EQ(faults_of(result).size(), 1);
  EXPECT_EQ(result.places.front().clip, "ben");
}

TEST(StagedScene, AGlideAndAPopFail) {
  std::vector<Recording> recordings = recorded_meeting();
  for (float drift_m = 0; RecordedFrame& frame : recordings[1].frames) {
    frame.placement.translation.x += drift_m += 0.02f / 30;
  }
  EXPECT_EQ(check_planted_feet(recordings).status, Status::fail);
  const NodeIndex arm = rehearsed_mannequin()->body[Role::left_upper_arm];
  recordings[1].frames[40].local[arm].rotation *= turn_about(axis_y, radians(40));
  EXPECT_EQ(check_pops(recordings).status, Status::fail);
}

}  // namespace
}  // namespace ossa::perform
