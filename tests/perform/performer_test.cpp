#include "ossa/humanoid/segments.h"
#include "ossa/motion/procedural.h"
#include "ossa/rig/mend/mend.h"
#include "ossa/runtime/drive.h"
#include "perform/cast.h"
#include "support/allocations.h"
#include "support/bodies.h"
#include "support/expect.h"

namespace ossa::perform {
namespace {

constexpr float frame_s = 1.0f / 60;

/// Moves a performer as a game does, with no word of what comes next, and watches its feet.
struct Game {
  explicit Game(std::shared_ptr<const Repertoire> character = rehearsed_mannequin(),
                GroundHeight ground = {})
      : performer(std::move(character), std::move(ground)) {
    performer.update(cue, 0);
  }

  void play(float seconds, Vec3 velocity = Vec3(0), const std::function<void()>& each = {}) {
    for (int frame = 0; frame < std::lround(seconds / frame_s); ++frame) {
      const std::array before = performer.decision().planted;
      const std::array was{foot(Side::left), foot(Side::right)};
      cue.position += velocity * frame_s;
      performer.update(cue, frame_s);
      for (const int side : {0, 1}) {
        steps += before[side] && !performer.decision().planted[side];
        if (!before[side] || !performer.decision().planted[side]) continue;
        // A foot that rolls on its heel moves both joints, and is left to the scene's check.
        const auto [ankle, toes] = foot(both_sides[side]);
        if (std::abs(toes.y - was[side].second.y) > 2e-4f) continue;
        slid_m += std::min(length(horizontal(ankle - was[side].first)),
                           length(horizontal(toes - was[side].second)));
        planted_s += frame_s;
      }
      if (each) each();
    }
  }

  std::pair<Vec3, Vec3> foot(Side side) const {
    return {at(on(side, Role::left_foot)), at(on(side, Role::left_toes))};
  }
  Vec3 at(Role role) const { return joint_of(performer, role); }
  const Decision& decision() const { return performer.decision(); }

  Performer performer;
  Cue cue;
  int steps = 0;
  float slid_m = 0;
  float planted_s = 0;
};

float largest_gap_deg(const Performer& a, const Performer& b) {
  float gap = 0;
  for (std::size_t n = 0; n < a.local().size(); ++n) {
    gap = std::max(gap, degrees(angle_between(a.local()[n].rotation, b.local()[n].rotation)));
  }
  return gap;
}

TEST(LivePerformer, FeetHoldAtEverySpeedAndThroughSuddenChanges) {
  Scene odd = ill_proportioned();
  odd.clips = {*procedural_clip("nod")};
  for (const Scene& body : {make_mannequin(), with_scrambled_axes(odd)}) {
    Game game(rehearse(body));
    for (const Vec3 velocity : {Vec3(0, 0, 0.4f), Vec3(0, 0, 1.4f), Vec3(2.8f, 0, 1),
                                Vec3(4.4f, 0, 0), Vec3(0), Vec3(-1.2f, 0, 0), Vec3(0)}) {
      game.play(2, velocity);
    }
    EXPECT_GT(game.steps, 20);
    EXPECT_GT(game.planted_s, 8);
    EXPECT_LT(game.slid_m / game.planted_s, 0.01f);
  }
}

TEST(LivePerformer, ThePelvisNeverLurchesAsSpeedChanges) {
  for (const float scale : {1.0f, 0.6f}) {
    Scene scene = make_mannequin();
    for (Node& node : scene.nodes) node.rest.scale *= node.parent == none ? scale : 1;
    Game game(rehearse(scene));
    float height_m = game.at(Role::hips).y, rise_m = 0, worst_m = 0;
    for (int frame = 0; frame < 480; ++frame) {
      const float speed = 4.4f * ease(30, 150, frame) * ease(420, 320, frame);
      game.play(frame_s, speed * axis_z);
      const float now_m = game.at(Role::hips).y - std::exchange(height_m, game.at(Role::hips).y);
      worst_m = std::max(worst_m, std::abs(now_m - std::exchange(rise_m, now_m)));
    }
    EXPECT_LT(worst_m, 0.02f) << scale;
    EXPECT_LT(game.slid_m / game.planted_s, 0.01f) << scale;
  }
}

TEST(LivePerformer, LegsFollowVelocityAndNeverAName) {
  Game game;
  game.cue.beat = Intent::run;
  game.play(2);
  EXPECT_EQ(game.steps, 0);
  EXPECT_EQ(game.decision().intent, Intent::idle);

  game.cue.beat = Intent::idle;
  game.play(2, {0, 0, 1.6f});
  EXPECT_GE(game.steps, 4);
  EXPECT_EQ(game.decision().intent, Intent::walk);
  EXPECT_NEAR(game.decision().walk_weight, 1, 0.01f);
  game.play(1, {0, 0, 3});
  EXPECT_NEAR(game.decision().run_weight, 0.5f, 0.01f);
  game.play(1, {0, 0, 4.4f});
  EXPECT_EQ(game.decision().intent, Intent::run);
  EXPECT_NEAR(game.decision().run_weight, 1, 0.01f);

  game.play(1.2f);
  game.steps = 0;
  game.play(3);
  EXPECT_EQ(game.steps, 0);
  EXPECT_LT(length(horizontal(game.at(Role::left_foot) - game.cue.position)), 0.3f);
}

TEST(LivePerformer, ATurnOnTheSpotIsSteppedRound) {
  Game game;
  game.cue.heading_rad = 0;
  game.play(1.5f, Vec3(0), [&] { *game.cue.heading_rad += pi / 90; });
  game.play(1.5f);
  EXPECT_GE(game.steps, 3);
  for (const Side side : both_sides) {
    const auto [ankle, toes] = game.foot(side);
    EXPECT_LT(degrees(angle_between(horizontal(toes - ankle), -axis_z)), 35);
  }
}

TEST(LivePerformer, FeetLieOnSlopesAndStairs) {
  const float ankle_m = Game().at(Role::left_foot).y;
  const std::array<GroundHeight, 2> grounds{
      [](float x, float z) { return 0.25f * z + 0.2f * x; },
      [](float, float z) { return 0.12f * std::floor(z / 0.45f + 0.4f); }};
  for (const GroundHeight& ground : grounds) {
    Game game(rehearsed_mannequin(), ground);
    game.play(4, {0, 0, 1}, [&] {
      for (const int side : {0, 1}) {
        const Vec3 toes = game.foot(both_sides[side]).second;
        ASSERT_TRUE(!game.decision().planted[side] || toes.y > ground(toes.x, toes.z));
      }
    });
    game.play(2);
    EXPECT_LT(game.slid_m / game.planted_s, 0.01f);
    for (const Side side : both_sides) {
      const auto [ankle, toes] = game.foot(side);
      EXPECT_NEAR(
          std::min(ankle.y - ground(ankle.x, ankle.z), ankle.y - ground(toes.x, toes.z) + 0.04f),
          ankle_m + 0.02f, 0.035f);
    }
  }
}

TEST(LivePerformer, AOneShotStartsAtItsBeginningReturnsAndLeavesNothingBehind) {
  Game quiet, early, late;
  early.cue.beat = Intent::gesture;
  early.play(0.9f);
  late.play(2.3f);
  late.cue.beat = Intent::gesture;
  late.play(0.9f);
  EXPECT_EQ(late.decision().playing, Intent::gesture);
  EXPECT_LT(largest_gap_deg(early.performer, late.performer), 0.5f);

  quiet.play(3.2f);
  EXPECT_GT(largest_gap_deg(quiet.performer, late.performer), 30);
  quiet.play(4);
  late.play(4);
  EXPECT_EQ(late.decision().playing, Intent::idle);
  EXPECT_LT(largest_gap_deg(quiet.performer, late.performer), 0.5f);
  ++late.cue.take;
  late.play(0.5f);
  EXPECT_EQ(late.decision().playing, Intent::gesture);
}

TEST(LivePerformer, AOneShotOverAWalkLeavesTheLegsAlone) {
  Game plain, waving;
  for (Game* game : {&plain, &waving}) {
    game->play(1.5f, axis_z);
    if (game == &waving) game->cue.beat = Intent::gesture;
    game->play(0.9f, axis_z);
  }
  EXPECT_EQ(waving.decision().overlay, Intent::gesture);
  EXPECT_GT(distance(plain.at(Role::right_hand), waving.at(Role::right_hand)), 0.25f);
  EXPECT_TRUE(near(plain.at(Role::left_foot), waving.at(Role::left_foot), 0.01f));
}

TEST(LivePerformer, ABeatComesBeforeSpeakingAndThatBeforeListening) {
  Game game;
  const auto intent = [&] {
    game.play(0.3f);
    return game.decision().intent;
  };
  game.cue.listening = true;
  EXPECT_EQ(intent(), Intent::react);
  game.cue.speaking = true;
  EXPECT_EQ(intent(), Intent::talk);
  game.cue.beat = Intent::nod;
  EXPECT_EQ(intent(), Intent::nod);
}

TEST(LivePerformer, LooksPointsAndReaches) {
  Game game, plain;
  const NodeIndex head = game.performer.repertoire().body[Role::head];
  game.cue.look_at = Vec3(3, 1.6f, 3);
  game.cue.hands[0] = Vec3(0.3f, 1.2f, 0.3f);
  game.play(2);
  plain.play(2);
  const Quat turn =
      game.performer.model()[head].rotation * conjugate(plain.performer.model()[head].rotation);
  EXPECT_LT(degrees(angle_between(turn * axis_z, Vec3(1, 0, 1))), 2);
  EXPECT_TRUE(near(game.at(Role::left_hand), *game.cue.hands[0], 0.001f));

  game.cue.point_at = Vec3(-4, 3, 2);
  game.play(4);
  const Vec3 shoulder = game.at(Role::right_upper_arm);
  EXPECT_LT(
      degrees(angle_between(game.at(Role::right_hand) - shoulder, *game.cue.point_at - shoulder)),
      1);
  game.cue.point_at.reset();
  game.play(2.5f);
  EXPECT_LT(game.at(Role::right_hand).y, 1);
}

TEST(LivePerformer, TwistJointsAndCorrectivesFollowTheArmThatIkBent) {
  Scene scene = make_mannequin();
  Warnings warnings;
  mend(scene, *find_humanoid(scene).humanoid, {.correctives = true}, warnings);
  Game game(rehearse(scene)), plain = game;
  game.cue.hands[1] = Vec3(-0.2f, 1.45f, 0.2f);
  game.play(1);
  plain.play(1);

  const Repertoire& it = game.performer.repertoire();
  Pose local(game.performer.local().begin(), game.performer.local().end());
  Pose world = world_transforms(it.scene, local);
  for (std::size_t n = 0; n < world.size(); ++n) {
    EXPECT_TRUE(near(world[n].translation, game.performer.model()[n].translation, 1e-5f));
  }
  for (const LimbSegment& segment : limb_segments(it.scene, it.body)) {
    drive_followers(segment, read_turn(segment, world), local, world);
  }
  float moved_rad = 0, raised = 0;
  for (std::size_t n = 0; n < local.size(); ++n) {
    if (it.scene.nodes[n].drive.kind == Drive::Kind::keys) continue;
    EXPECT_LT(angle_between(local[n].rotation, game.performer.local()[n].rotation), 1e-3f);
    moved_rad =
        std::max(moved_rad, angle_between(local[n].rotation, plain.performer.local()[n].rotation));
  }
  for (std::size_t m = 0; m < it.scene.morphs.size(); ++m) {
    raised =
        std::max(raised, game.performer.morph_weights()[m] - plain.performer.morph_weights()[m]);
  }
  EXPECT_GT(degrees(moved_rad), 20);
  EXPECT_GT(raised, 0.3f);
}

TEST(LivePerformer, NeitherAFrameNorACopyAllocates) {
  Game game(rehearsed_mannequin(), [](float x, float) { return 0.1f * std::sin(x); });
  Performer kept = game.performer;
  Cue cue{.speaking = true, .look_at = axis_x, .point_at = axis_z, .hands = {axis_y}};
  const auto play = [&] {
    for (int frame = 0; frame < 200; ++frame, cue.position.x += 2e-4f * frame) {
      game.performer.update(cue, frame_s);
    }
    kept = game.performer;
  };
  EXPECT_EQ(allocations_in(play), 0);
}

TEST(LivePerformer, ALeapAHitchAndABadCueDoNoHarm) {
  Game game;
  game.cue.position = {100, 2, -50};
  game.play(0.5f);
  EXPECT_EQ(game.steps, 0);
  game.cue.position.z += 3;
  game.performer.update(game.cue, 2);
  const Vec3 foot = game.at(Role::left_foot);
  EXPECT_TRUE(near(foot, game.cue.position, 0.7f));

  EXPECT_THAT(error_of([&] { game.performer.update({}, -1); }), HasSubstr("zero or more"));
  EXPECT_THAT(error_of([&] { game.performer.update({.look_at = Vec3(infinity)}, 0); }),
              HasSubstr("not finite"));
  EXPECT_EQ(game.at(Role::left_foot), foot);
}

Scene with_clips(std::initializer_list<std::pair<const char*, const char*>> kinds_and_names) {
  Scene scene = make_mannequin();
  for (const auto& [kind, name] : kinds_and_names) {
    scene.clips.emplace_back(*procedural_clip(kind)).name = name;
  }
  return scene;
}

TEST(ClipSources, AreTriedInTheirOrder) {
  const Scene own = with_clips({{"idle", "Idle"}, {"walk", "Walking_A"}, {"nod", "Take 7"}});
  const ClipLibrary library{with_clips({{"walk", "captured"}, {"run", "sprint"}}),
                            {{0, Intent::walk}, {1, Intent::run}}};
  Profile profile;
  profile.clips[static_cast<int>(Intent::nod)] = "Take 7";
  const auto all = rehearse(own, profile, &library);
  EXPECT_EQ(all->clip_for(Intent::nod).source, ClipSource::map);
  EXPECT_EQ(all->clip_for(Intent::walk).name, "Walking_A");
  EXPECT_NEAR(all->clip_for(Intent::walk).speed_m_s, 1.2f, 0.03f);
  EXPECT_EQ(all->clip_for(Intent::run).source, ClipSource::library);
  EXPECT_EQ(all->clip_for(Intent::talk).source, ClipSource::procedural);

  profile.procedural = false;
  EXPECT_EQ(rehearse(own, profile)->clip_for(Intent::talk).source, ClipSource::idle);
  const auto lone =
      rehearse(with_clips({{"idle", "Idle"}, {"walk", "Walk"}}), {.procedural = false});
  EXPECT_EQ(lone->clip_for(Intent::walk).source, ClipSource::rest);
  Game game(lone);
  game.play(2, axis_z);
  EXPECT_GE(game.steps, 3);
}

TEST(ClipSources, AKneeThatAClipLocksBackwardStillBendsForward) {
  Scene scene = with_clips({{"idle", "Idle"}});
  const Humanoid body = *find_humanoid(scene).humanoid;
  const NodeIndex calf = body[Role::left_lower_leg];
  const Quat thigh =
      world_transforms(scene, rest_pose(scene).local)[body[Role::left_upper_leg]].rotation;
  const Quat locked =
      turn_about(conjugate(thigh) * axis_x, radians(-25)) * scene.nodes[calf].rest.rotation;
  scene.clips[0].channels = {
      {calf, Property::rotation, rotation_curve({0.0f, 1.0f}, std::vector{locked, locked})}};
  Game game(rehearse(scene, {.clips = {"Idle"}}), [](float x, float) { return x > 0 ? 0.2f : 0; });
  game.play(1);
  const Vec3 middle = (game.at(Role::left_upper_leg) + game.at(Role::left_foot)) / 2.0f;
  EXPECT_GT(game.at(Role::left_lower_leg).z, middle.z + 0.1f);
}

TEST(ClipSources, AWalkWithItsHipsOnTheFloorIsPassedOver) {
  Scene scene = with_clips({{"walk", "Walk"}, {"nod", "Nod"}});
  const Humanoid body = *find_humanoid(scene).humanoid;
  const NodeIndex root = scene.nodes[body[Role::hips]].parent;
  scene.clips[0].channels.push_back(
      {root, Property::rotation, rotation_curve({0.0f}, std::vector{turn_about(axis_z, pi / 2)})});
  Warnings warnings;
  const auto it = make_repertoire(scene, body, {}, nullptr, warnings);
  EXPECT_EQ(it->clip_for(Intent::walk).source, ClipSource::procedural);
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("below the floor")));
}

TEST(ClipSources, AWalkThatTakesNoStepsIsPassedOverOrRefused) {
  const Scene scene = with_clips({{"talk", "Walk"}, {"nod", "Nod"}});
  Warnings warnings;
  const auto it = make_repertoire(scene, *find_humanoid(scene).humanoid, {}, nullptr, warnings);
  EXPECT_EQ(it->clip_for(Intent::walk).source, ClipSource::procedural);
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("take no steps")));
  EXPECT_THAT(error_of([&] { rehearse(scene, {.clips = {"", "", "Walk"}}); }),
              HasSubstr("take no steps"));
  EXPECT_THAT(error_of([&] { rehearse(scene, {.clips = {"Rest"}}); }),
              HasSubstr("it has Walk, Nod"));
}

}  // namespace
}  // namespace ossa::perform
