#include <set>

#include "corpus/trial_plan.h"
#include "ossa/base/parallel.h"
#include "ossa/base/sha256.h"
#include "ossa/base/temporary.h"
#include "ossa/corpus/audit/audit.h"
#include "ossa/corpus/figure.h"
#include "ossa/corpus/planning/hundred_styles.h"
#include "ossa/corpus/rows.h"
#include "ossa/formats/io.h"
#include "ossa/humanoid/find.h"
#include "ossa/media/codec.h"
#include "ossa/pipeline/builtin.h"
#include "support/expect.h"

namespace ossa::corpus {
namespace {

using testing::Contains;
using testing::ElementsAre;

void write_clip(std::string_view name, const Path& path) {
  Warnings warnings;
  write_files(encode_scene(builtin_scene(name), path, {}, warnings));
}

const SourceRow& source_named(const Plan& plan, std::string_view name) {
  return plan.sources.at(std::ranges::find(plan.sources, name, &SourceRow::name) -
                         plan.sources.begin());
}

/// Whether the larger plan begins with every row of the smaller.
bool begins_with(const Plan& larger, const Plan& smaller) {
  std::vector<Table> tables;
  each_table(smaller, [&](const char*, const auto& rows) { tables.push_back(to_table(rows)); });
  bool is_same = true;
  auto expected = tables.begin();
  each_table(larger, [&](const char*, auto rows) {
    rows.resize(expected->columns.front().rows());
    is_same &= std::ranges::equal(to_table(rows).columns, expected++->columns, {}, &Column::values,
                                  &Column::values);
  });
  return is_same;
}

TEST(CorpusPlan, EveryRowFollowsFromTheSeedAndItsId) {
  const auto refilled = [](std::uint64_t seed, int scenes) {
    Plan plan{trial_plan().sources, trial_plan().garments, {}, trial_plan().poses};
    plan.sources.front().seed = seed;
    Warnings warnings;
    fill_plan(plan, trial_body(), {.scenes = scenes, .views = 2}, warnings);
    return plan;
  };
  const Plan larger = refilled(1, 40);
  set_thread_count(1);
  EXPECT_TRUE(begins_with(larger, refilled(1, 15)));
  set_thread_count(0);
  EXPECT_NE(larger.cameras[0].position, refilled(2, 1).cameras[0].position);
}

TEST(CorpusPlan, WarnsOfWhatItCouldNotMeet) {
  Plan plan{trial_plan().sources, trial_plan().garments, {}, {trial_plan().poses.front()}};
  plan.poses[0].split = Split::train;
  plan.poses[0].planted = {true, true};
  plan.poses[0].clearance_m = 0.5f;
  Template stunted = trial_body();
  stunted.model.trait_targets.clear();
  Warnings warnings;
  fill_plan(plan, stunted,
            {.scenes = 4, .identities = 2, .people = {3, 3}, .population = {.female_share = 1}},
            warnings);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("4 scenes have fewer people"),
                                    HasSubstr("8 people found no pose"),
                                    HasSubstr("2 identities are not of the stature")));
}

TEST(CorpusPlan, TheRenderedFiguresStandOnTheFloorAndInFrame) {
  const Plan& plan = trial_plan();
  EXPECT_EQ(plan.cameras.size(), 200);
  EXPECT_EQ(std::ranges::count(plan.identities, Split::test, &IdentityRow::split), 10);
  const FigureMaker make_figure(trial_body().model, plan.garments);
  for (const PersonRow& person : std::span(plan.people).first(12)) {
    const PoseRow& pose = plan.poses[person.pose];
    const Figure figure = make_figure(plan.identities[person.identity], pose, person);
    Bounds bounds, seen;
    for (const Vec3 point : figure.positions) {
      bounds.add(point);
      for (const CameraRow& it : in_scene(plan.cameras, person.scene))
        seen.add({it.to_pixel(it.to_camera(point)), 0});
    }
    EXPECT_NEAR(bounds.min.y, pose.clearance_m, 0.012f);
    EXPECT_GT(std::min(seen.min.x, seen.min.y), 0);
    EXPECT_LT(std::max(seen.max.x, seen.max.y), 512);
  }
}

TEST(CorpusPlan, ReadsThe100StyleLayoutAndItsLicencesAndKeepsCopiesTogether) {
  const TemporaryFolder folder;
  write_clip("walk", folder / "set/Proud/Proud_FW.bvh");
  write_clip("run", folder / "set/Proud/Proud_FR.bvh");
  write_clip("run", folder / "set/other/jog.glb");
  write_clip("point", folder / "set/other/point.bvh");
  write_file(folder / "set/other/broken.bvh", "HIERARCHY");
  write_file(folder / "set/Frame_Cuts.csv",
             "STYLE_NAME,FR_START,FR_STOP,FW_START,FW_STOP\r\nProud,N/A,N/A,10,20\r\n");
  write_file(folder / "set/sources.toml", R"(
      [[source]]
      files = "Proud"
      licence = "CC-BY-4.0"
      [[source]]
      files = "typo.bvh"
      training = false)");
  write_file(folder / "set/other/sources.toml", "license = 'MIT'");
  write_file(folder / "walls/a.png", encode_image(Bitmap({4, 4}), ImageFormat::png));

  Warnings warnings;
  const PlanReport report = plan_corpus(trial_body(),
                                        {.motion = {{to_string(folder / "set")}},
                                         .backgrounds = {to_string(folder / "walls")},
                                         .settings = {.scenes = 10}},
                                        warnings);
  const Plan& plan = report.plan;
  EXPECT_THAT(report.failures, ElementsAre(HasSubstr("broken.bvh")));
  EXPECT_THAT(warnings, Contains(HasSubstr("has no frames for it")));
  EXPECT_THAT(warnings, Contains(HasSubstr("\"typo.bvh\" matches none")));

  const SourceRow& walk = source_named(plan, "Proud_FW");
  EXPECT_EQ(std::tie(walk.style, walk.gait, walk.licence, walk.path),
            std::tuple("Proud", "forward_walk", "CC-BY-4.0", "Proud/Proud_FW.bvh"));
  EXPECT_EQ(walk.sha256, sha256(read_file(folder / "set/Proud/Proud_FW.bvh")));
  EXPECT_EQ(source_named(plan, "point").licence, "MIT");
  EXPECT_EQ(plan.scenes[0].background, source_named(plan, "a").id);

  const float fps = frame_rate(builtin_scene("walk").clips.front());
  std::map<std::string, std::set<Split>> splits;
  for (const PoseRow& pose : plan.poses) {
    splits[plan.sources[pose.source].name].insert(pose.split);
    if (pose.source != walk.id) continue;
    EXPECT_THAT(std::lround(pose.time_s * fps), testing::AllOf(testing::Ge(10), testing::Lt(20)));
  }
  EXPECT_EQ(splits["Proud_FR"], splits["run"]);
  EXPECT_NE(splits["Proud_FR"], splits["Proud_FW"]);
  EXPECT_TRUE(audit_plan(plan, trial_body()).passed());
}

TEST(CorpusPlan, ATrialInOnesOwnGearOnlyWarns) {
  const TemporaryFolder folder;
  write_file(folder / "gloves.toml", "joints = ['hand']\nhems = {lowerArm = 0.8}");
  Warnings warnings;
  const Plan plan = plan_corpus(trial_body(),
                                {.motion = {{"builtin:walk"}},
                                 .gear = {to_string(folder / "gloves.toml")},
                                 .settings = {.scenes = 4, .gear_share = 1}},
                                warnings)
                        .plan;
  EXPECT_THAT(warnings, Contains(HasSubstr("all is train")));
  EXPECT_EQ(plan.garments.back().source, source_named(plan, "gloves").id);
  EXPECT_THAT(plan.identities[0].garments, Contains(plan.garments.back().id));

  const AuditReport report = audit_plan(plan, trial_body());
  EXPECT_TRUE(report.passed());
  for (const char* name : {"distributions", "splits", "licences"})
    EXPECT_EQ(find_result(report.checks, name)->status, Status::warn) << name;
}

TEST(CorpusPlan, LeavesOutFramesThatNoBodyCanHold) {
  Scene scene = builtin_scene("walk");
  const Rig rig = measure_rig(scene, find_humanoid(scene).humanoid.value());
  const PoseFinder find_poses(trial_body());
  Clip clip = scene.clips.front();
  EXPECT_EQ(find_poses(Performer(rig), clip, {}, 100).unfit, 0);

  const NodeIndex head = rig.body[Role::head];
  std::erase_if(clip.channels, [&](const NodeChannel& it) { return it.node == head; });
  const std::array backward{turn_about(unit(scene.nodes[head].rest.translation), pi)};
  clip.channels.push_back({head, Property::rotation, rotation_curve(std::vector{0.0f}, backward)});
  EXPECT_THAT(find_poses(Performer(rig), clip, {}, 100).poses, testing::IsEmpty());
}

TEST(CorpusPlan, ALongIdleGivesOnePose) {
  std::vector<Outline> outlines(1000, Outline{});
  outlines[500].fill(axis_x);
  outlines[501].fill(0.5f * axis_x);
  const std::vector<Novel> taken = most_varied(outlines, 100, 0.01f);
  ASSERT_EQ(taken.size(), 3);
  EXPECT_EQ(std::tuple(taken[0].index, taken[1].index, taken[2].index), std::tuple(500, 0, 501));
  EXPECT_FLOAT_EQ(taken[2].novelty_m, 0.5f);
}

TEST(CorpusPlan, NamesTheFaultsInWhatUsersWrite) {
  EXPECT_EQ(parse_frame_cuts("A title\n\"Style_Name\";ID_START;ID_STOP\nOld; 5; 9.0\n\n"),
            (FrameCuts{{"old_id", {5, 9}}}));
  EXPECT_THAT(error_of([] { parse_frame_cuts("STYLE_NAME,ID_START,ID_STOP\nOld,9,5"); }),
              HasSubstr("line 2: old_id"));
  EXPECT_THAT(error_of([] { parse_frame_cuts("a,b\n1,2"); }), HasSubstr("STYLE_NAME"));
  EXPECT_THAT(error_of([] { parse_declarations("[[source]]\nlicense = 'MIT'\ntrain = false"); }),
              HasSubstr("line 3: \"train\" is no key"));
  EXPECT_THAT(error_of([] { parse_declarations("training = 'never'"); }),
              HasSubstr("true or false"));
  EXPECT_THAT(error_of([] { parse_split_shares("0,50,50"); }), HasSubstr("train"));
  Population population;
  EXPECT_THAT(error_of([&] { set_population(population, "age_years", "12,40"); }), HasSubstr("25"));
  read_population(population, "female_share = 1\nfemale_stature_m = [1.5, 0]");
  Random random(0, "", 0);
  EXPECT_EQ(draw_identity(population, random).stature_m, 1.5f);
}

}  // namespace
}  // namespace ossa::corpus
