#include "ossa/motion/procedural.h"

#include "ossa/body/mannequin.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/motion/procedural/cycle.h"
#include "support/expect.h"

namespace ossa {
namespace {

/// The mannequin, playing one clip.
struct Player {
  Scene scene = make_mannequin();
  Clip clip;

  explicit Player(std::string_view name) : clip(procedural_clip(name).value()) {}

  Transform world(Role role, float time_s) const {
    return world_transforms(scene, pose_at(scene, clip, time_s))[(*scene.declared_roles)[role]];
  }
  Vec3 at(Role role, float time_s) const { return world(role, time_s).translation; }
  float duration_s() const { return time_range(clip).end_s; }
};

/// How far the stiller of heel and ball moves in any 15 ms of any contact, keys or no keys.
float worst_slip_m(const Player& player) {
  constexpr float step_s = 0.015f;
  const auto rest = world_transforms(player.scene, rest_pose(player.scene).local);
  float worst = 0;
  for (const Contact& contact : player.clip.contacts) {
    const Side side = *side_of(contact.role);
    const Transform& foot = rest[(*player.scene.declared_roles)[contact.role]];
    for (int i = 0; i < 20; ++i) {
      const float time_s = std::lerp(contact.start_s, contact.end_s - step_s, i / 19.0f);
      const auto slip = [&](Vec3 point) {
        const Vec3 local = local_point(foot, point);
        return distance(transform_point(player.world(contact.role, time_s), local),
                        transform_point(player.world(contact.role, time_s + step_s), local));
      };
      worst = std::max(worst,
                       std::min(slip(standard_heel(side)), slip(standard_bone(contact.role).tail)));
    }
  }
  return worst;
}

TEST(ProceduralClips, EndAsTheyStart) {
  for (const std::string_view name : procedural_clip_names()) {
    const Clip clip = *procedural_clip(name);
    EXPECT_EQ(clip.name, name);
    EXPECT_EQ(clip.loop, name == "idle" || name == "talk" || name == "walk" || name == "run");
    for (const NodeChannel& channel : clip.channels) {
      if (channel.property != Property::rotation) continue;
      EXPECT_LT(angle_between(sample_rotation(channel.curve, 0),
                              sample_rotation(channel.curve, infinity)),
                1e-3f);
    }
  }
}

TEST(ProceduralClips, PlantTheirFeet) {
  for (const std::string_view name : procedural_clip_names()) {
    Player player(name);
    EXPECT_LT(worst_slip_m(player), 5e-4f) << name;
  }
  Player overlong("walk");
  overlong.clip.contacts[0].end_s += 0.1f;
  EXPECT_GT(worst_slip_m(overlong), 5e-3f);
}

TEST(ProceduralClips, KeepTheSkinOnTheFloor) {
  const Player player("walk");
  for (int i = 0; i < 10; ++i) {
    const Pose pose = pose_at(player.scene, player.clip, i * player.duration_s() / 40);
    Bounds bounds;
    for (const SkinPoint& point : skin_points(player.scene, world_matrices(player.scene, pose))) {
      bounds.add(point.position);
    }
    EXPECT_NEAR(bounds.min.y, 0, 2.5e-3f) << i;
  }
}

TEST(ProceduralClips, NeverLockAKnee) {
  for (const std::string_view name : procedural_clip_names()) {
    const Player player(name);
    for (const Side side : both_sides) {
      for (int i = 0; i < 66; ++i) {
        const float time_s = i * player.duration_s() / 66;
        const Vec3 knee = player.at(leg(side).lower, time_s);
        EXPECT_GT(angle_about(axis_x, knee - player.at(leg(side).upper, time_s),
                              player.at(leg(side).end, time_s) - knee),
                  radians(4))
            << name << " at " << time_s;
      }
    }
  }
}

TEST(ProceduralClips, WalkForwardWithOpposedArms) {
  const Player player("walk");
  EXPECT_EQ(player.clip.root_space, RootSpace::travel);
  EXPECT_TRUE(near(player.at(Role::hips, player.duration_s()) - player.at(Role::hips, 0),
                   {0, 0, 2.64f}, 1e-4f));
  EXPECT_GT(player.at(Role::left_foot, 0).z, player.at(Role::right_foot, 0).z + 0.3f);
  EXPECT_LT(player.at(Role::left_hand, 0).z, player.at(Role::right_hand, 0).z - 0.2f);
}

TEST(ProceduralClips, RunInPhaseWithTheWalkAndFly) {
  const Player run("run");
  EXPECT_NEAR((run.at(Role::hips, run.duration_s()) - run.at(Role::hips, 0)).z / run.duration_s(),
              4.4f, 1e-3f);
  EXPECT_GT(run.at(Role::left_foot, 0).z, run.at(Role::right_foot, 0).z + 0.3f);
  EXPECT_LT(run.at(Role::left_hand, 0).z, run.at(Role::right_hand, 0).z - 0.1f);
  for (const Contact& contact : run.clip.contacts) {
    const float steps = 4 * contact.start_s / run.duration_s();
    EXPECT_NEAR(std::fmod(steps + 0.5f, 2.0f), contact.role == Role::left_foot ? 0.5f : 1.5f,
                1e-3f);
  }
  const auto lowest_m = [&](float time_s) {
    const Pose pose = pose_at(run.scene, run.clip, time_s);
    Bounds bounds;
    for (const SkinPoint& point : skin_points(run.scene, world_matrices(run.scene, pose))) {
      bounds.add(point.position);
    }
    return bounds.min.y;
  };
  EXPECT_NEAR(lowest_m(0.06f), 0, 2.5e-3f);
  EXPECT_GT(lowest_m(0.27f), 0.04f);
}

TEST(ProceduralClips, StartWhereTheIdleDoes) {
  const Player idle("idle");
  for (const std::string_view name : {"gesture", "point", "nod", "react"}) {
    const Player shot(name);
    for (const Role role : {Role::head, Role::left_foot, Role::right_toes, Role::left_lower_leg,
                            Role::left_index_distal, Role::right_little_distal}) {
      EXPECT_TRUE(near(shot.at(role, 0), idle.at(role, 0), 1e-4f)) << name << role_name(role);
    }
  }
  EXPECT_TRUE(near(Player("talk").at(Role::left_toes, 3), idle.at(Role::left_toes, 0), 1e-4f));
}

TEST(ProceduralClips, PointStraightAhead) {
  const Player player("point");
  const Vec3 tip = player.at(Role::right_index_distal, 1);
  EXPECT_LT(angle_between(tip - player.at(Role::right_index_proximal, 1), axis_z), radians(10));
  EXPECT_GT(tip.z, player.at(Role::right_middle_distal, 1).z + 0.04f);
}

TEST(Cycle, RepeatsAndNeverOvershoots) {
  const Cycle cycle{{0.1f, 0}, {0.3f, 0}, {0.4f, 5}, {0.9f, 4}};
  EXPECT_FLOAT_EQ(cycle(0.4f), 5);
  EXPECT_EQ(cycle(0.2f), 0);
  EXPECT_NEAR(cycle(-1.95f), cycle(0.05f), 1e-4f);
  for (int i = 0; i < 100; ++i) EXPECT_NEAR(cycle(i / 100.0f), 2.5f, 2.5001f);
}

}  // namespace
}  // namespace ossa
