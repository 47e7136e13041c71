#include "ossa/corpus/audit/audit.h"

#include "corpus/trial_plan.h"
#include "ossa/base/parallel.h"
#include "ossa/base/temporary.h"
#include "ossa/corpus/audit/table_checks.h"
#include "ossa/corpus/people/population.h"
#include "ossa/pipeline/corpus/audit_job.h"
#include "support/expect.h"

namespace ossa::corpus {
namespace {

const CheckResult& check_of(const AuditReport& report, std::string_view name) {
  return *find_result(report.checks, name);
}

SourceRow& first_clip(Plan& plan) { return plan.sources[plan.poses.front().source]; }
Quat& joint_in(PoseRow& pose, Role role) { return pose.rotations[joint_of(role)]; }

const PersonRow& companion(const Plan& plan) {
  return *(std::ranges::adjacent_find(plan.people, {}, &PersonRow::scene) + 1);
}

struct Defect {
  const char* check;
  const char* says;
  void (*plant)(Plan&);
  Status status = Status::fail;
};

// Each test is a process, which plans for itself. So one test plants all of these.
const Defect defects[] = {
    {"references", "people, row 3: its identity does not exist",
     [](Plan& it) { it.people[3].identity = 100; }},
    {"references", "lacks a person, a camera or a light", [](Plan& it) { it.cameras.resize(198); }},
    {"references", "is not there",
     [](Plan& it) {
       it.sources.push_back({.id = static_cast<Id>(it.sources.size()),
                             .kind = SourceKind::background,
                             .path = "gone.png"});
     }},
    {"references", "that the skin does not have",
     [](Plan& it) { it.garments[0].anchors[0][0] = 1 << 30; }},
    {"duplicates", "scene 1 repeats scene 0",
     [](Plan& it) {
       const Id id = in_scene(it.people, 1)[0].id;
       (it.people[id] = it.people[0]).id = id;
       it.people[id].scene = 1;
     }},
    {"ranges", "poses, row 2: rotations is NaN",
     [](Plan& it) { it.poses[2].rotations[9].x = NAN; }},
    {"ranges", "people, row 2: position is infinite",
     [](Plan& it) { it.people[2].position.x = infinity; }},
    {"ranges", "as an adult's is", [](Plan& it) { it.identities[4].phenotype.age = 0.3f; }},
    {"ranges", "rotation has a length of 2", [](Plan& it) { it.cameras[1].rotation *= 2; }},
    {"ranges", "scene 0 is dark",
     [](Plan& it) {
       for (LightRow& light : it.lights) light.color *= light.scene;
     }},
    {"distributions", "skin_tone",
     [](Plan& it) {
       for (IdentityRow& row : it.identities) row.skin_tone *= 0.3f;
     }},
    {"distributions", "take only 1 of",
     [](Plan& it) {
       for (PersonRow& row : it.people) row.pose = 0;
     }},
    {"distributions", "viewpoints",
     [](Plan& it) {
       for (CameraRow& row : it.cameras)
         row.position =
             turn_about(axis_y, in_scene(it.people, row.scene)[0].heading_rad) * Vec3(0, 1, 4);
     },
     Status::warn},
    {"duplicates", "identity 1 repeats identity 0",
     [](Plan& it) { (it.identities[1] = it.identities[0]).id = 1; }},
    {"duplicates", "pose 1 repeats pose 0", [](Plan& it) { (it.poses[1] = it.poses[0]).id = 1; }},
    {"duplicates", "camera 1 repeats camera 0",
     [](Plan& it) { (it.cameras[1] = it.cameras[0]).id = 1; }},
    {"splits", "scene 0 is in train, but its identity 8 is in test",
     [](Plan& it) { it.people[0].identity = 8; }},
    {"splits", "identity 8 in test is identity 0 in train again",
     [](Plan& it) { it.identities[8].phenotype = it.identities[0].phenotype; }},
    {"splits", "is in both",
     [](Plan& it) {
       for (PoseRow& row : it.poses) row.source = it.poses[0].source;
     }},
    {"splits", "is in both",
     [](Plan& it) {
       for (SourceRow& row : it.sources) row.sha256 = "a copy";
     }},
    {"units", "from ankles to head",
     [](Plan& it) {
       for (Vec3& joint : it.identities[5].joints) joint *= 100;
     }},
    {"units", "its head along +Z",
     [](Plan& it) {
       for (Vec3& p : it.identities[5].joints) p = {p.x, -p.z, p.y};
     }},
    {"units", "its left along -X",
     [](Plan& it) {
       for (Vec3& joint : it.identities[5].joints) joint.x *= -1;
     }},
    {"units", "height of its hips",
     [](Plan& it) { it.poses[0].rotations[0] = turn_about(axis_x, pi / 2); }},
    {"skeleton", "identity 7: its",
     [](Plan& it) { it.identities[7].joints = it.identities[6].joints; }},
    {"skeleton", "its leftLowerArm is 5.0 mm",
     [](Plan& it) { it.identities[7].joints[joint_of(Role::left_lower_arm)].z += 0.005f; }},
    {"skeleton", "its stature is", [](Plan& it) { it.identities[7].stature_m += 0.01f; }},
    {"twist", "identity 9: the skin of its", [](Plan& it) { it.identities[9].twist = false; }},
    {"dressed", "identity 2 leaves 100% of its",
     [](Plan& it) { it.identities[2].garments.resize(1); }},
    {"poses", "beyond its range",
     [](Plan& it) { joint_in(it.poses[0], Role::left_lower_leg) = turn_about(axis_x, -1); }},
    {"floor", "too high", [](Plan& it) { it.people[0].position.y += 0.03f; }},
    {"floor", "too low", [](Plan& it) { it.people[0].position.y -= 0.03f; }},
    {"floor", "has a planted foot",
     [](Plan& it) {
       const auto stands = [&](const PersonRow& row) {
         return it.poses[row.pose].planted == std::array{true, true};
       };
       std::ranges::find_if(it.people, stands)->foot_lift_m.x += 0.1f;
     }},
    {"penetration", "into their own body",
     [](Plan& it) {
       PoseRow& pose = it.poses[it.people[0].pose];
       joint_in(pose, Role::left_upper_arm) = turn_about(axis_z, radians(-120));
       joint_in(pose, Role::left_lower_arm) = {};
     }},
    {"penetration", "overlap by", [](Plan& it) { it.people[companion(it).id].position *= axis_y; }},
    {"framing", "camera 3 has 52 of its subject's 52 joints behind it",
     [](Plan& it) { it.cameras[3].rotation *= turn_about(axis_y, pi); }},
    {"framing", "outside the frame", [](Plan& it) { it.cameras[3].focal_px *= 8; }},
    {"framing", "pixels large", [](Plan& it) { it.cameras[3].position *= 100; }},
    {"framing", "upside down", [](Plan& it) { it.cameras[3].rotation *= turn_about(axis_z, pi); }},
    {"framing", "occluder 0 hides",
     [](Plan& it) {
       OccluderRow& wall = it.occluders[0];
       wall.position = (in_scene(it.cameras, wall.scene)[0].position + axis_y) / 2.0f;
       wall.half_size = {0.5f, 3, 0.5f};
     }},
    {"licences", "forbids or limits training",
     [](Plan& it) { first_clip(it).licence = "CC-BY-NC-4.0"; }},
    {"licences", "not for training",
     [](Plan& it) { first_clip(it).training = Training::forbidden; }},
    {"licences", "no stated licence", [](Plan& it) { first_clip(it).licence = ""; }, Status::warn},
    {"licences", "does not know", [](Plan& it) { first_clip(it).licence = "Our terms"; },
     Status::warn},
};

TEST(CorpusAudit, PassesASoundPlanAndFindsEachPlantedDefect) {
  for (const CheckResult& check : audit_plan(trial_plan(), trial_body()).checks) {
    EXPECT_EQ(check.status, Status::pass) << check.name << ": " << check.summary;
  }
  for (const auto& [name, says, plant, status] : defects) {
    Plan plan = trial_plan();
    plant(plan);
    const AuditReport report = audit_plan(plan, trial_body());
    const CheckResult& check = check_of(report, name);
    EXPECT_EQ(check.status, status) << name << ": " << says;
    EXPECT_THAT(check.places,
                testing::Contains(testing::AllOf(testing::Field(&Place::what, HasSubstr(says)),
                                                 testing::Field(&Place::status, status))))
        << check.summary;
  }
}

TEST(CorpusAudit, FindsFaultsOfTheBodyAndOfAClipThatEveryRowAgreesWith) {
  Template lopsided = trial_body();
  std::vector<Vec3> shifted = lopsided.points;
  for (Vec3& point : shifted) point.x += point.x > 0 ? 0.04f : 0;
  lopsided.influences = spread_over_bones(lopsided, shifted, lopsided.model.weights);
  EXPECT_THAT(check_of(audit_plan(trial_plan(), lopsided), "twist").summary,
              HasSubstr("differ by"));

  Template crooked = trial_body();
  for (const Role role : {Role::left_lower_leg, Role::left_foot})
    crooked.model.points[crooked.model.bones[joint_of(role)].head[0]].z += 0.15f;
  Plan plan = trial_plan();
  for (IdentityRow& identity : plan.identities) decode_into(crooked, identity);
  EXPECT_THAT(check_of(audit_plan(plan, crooked), "skeleton").summary, HasSubstr("to its skin"));

  // A walk whose bind orientation was misread lies on its face.
  plan = trial_plan();
  first_clip(plan).gait = "forward_walk";
  for (PoseRow& pose : plan.poses) pose.rotations[0] = turn_about(axis_x, pi / 2);
  EXPECT_THAT(check_of(audit_plan(plan, trial_body()), "units").places,
              testing::Contains(testing::Field(&Place::what, HasSubstr("100% of the poses from"))));
}

TEST(CorpusAudit, SaysWhatASampleCanFindAndRefusesToCertifyLess) {
  EXPECT_EQ(fewest_detectable(23'000, 23'000, 0.95), 1);
  EXPECT_EQ(fewest_detectable(100, 50, 0.95), 5);
  EXPECT_NEAR(fewest_detectable(10'000'000, 300, 0.95) / 1e7, 1 - std::pow(0.05, 1 / 300.0), 1e-6);

  const auto audit = [](AuditOptions options) {
    return audit_plan(trial_plan(), trial_body(), options);
  };
  const AuditReport half = audit({.sample = 50, .certify_ppm = 50'000});
  EXPECT_TRUE(half.passed());
  EXPECT_EQ(half.detectable_ppm, 50'000);
  EXPECT_EQ(check_of(half, "skeleton").samples, 50);
  EXPECT_EQ(check_of(audit({.sample = 50, .certify_ppm = 49'000}), "sample").status, Status::fail);
  EXPECT_FALSE(audit({.sample = 50, .confidence = 0.99, .certify_ppm = 50'000}).passed());
  EXPECT_TRUE(audit({.certify_ppm = 1}).passed());
}

TEST(CorpusAudit, LeavesARecordThatAnyChangeMakesStale) {
  const TemporaryFolder temporary;
  const Path& folder = temporary.path();
  write_plan(trial_plan(), folder);
  EXPECT_EQ(audit_state(folder), AuditState::missing);
  set_thread_count(1);
  EXPECT_TRUE(audit_and_record(folder, trial_body(), {}).passed());
  EXPECT_EQ(audit_state(folder), AuditState::passed);
  const std::string record = read_file(audit_path(folder));
  set_thread_count(0);
  audit_and_record(folder, trial_body(), {});
  EXPECT_EQ(read_file(audit_path(folder)), record);

  write_file(folder / "cameras.parquet", read_file(folder / "lights.parquet"));
  EXPECT_EQ(audit_state(folder), AuditState::stale);
  const AuditReport report = audit_and_record(folder, trial_body(), {});
  EXPECT_THAT(check_of(report, "schema").summary, HasSubstr("column width: is missing"));
  EXPECT_EQ(check_of(report, "skeleton").status, Status::unchecked);
  EXPECT_EQ(audit_state(folder), AuditState::failed);

  for (const Interface& it : all_interfaces()) {
    EXPECT_NE(it.checks.empty(), it.otherwise.empty()) << it.name;
    for (const std::string_view name : it.checks)
      EXPECT_NE(find_result(report.checks, name), nullptr) << name;
  }
}

TEST(CorpusAudit, JudgesLicencesByTheirWords) {
  for (const char* open : {"CC0-1.0", "CC BY 4.0",
                           "https://creativecommons.org/licenses/by-sa/2.0/", "MIT", "Apache-2.0"})
    EXPECT_EQ(training_under(open), Training::allowed) << open;
  for (const char* closed :
       {"cc-by-nc-nd-4.0", "http://creativecommons.org/licenses/by-nc/2.0/", "MIT, no AI training",
        "Non-Commercial", "For research purposes only", "All Rights Reserved"})
    EXPECT_EQ(training_under(closed), Training::forbidden) << closed;
  for (const char* unknown : {"Free for research and commercial use", "By permit of Smith Inc."})
    EXPECT_EQ(training_under(unknown), Training::unstated) << unknown;
}

}  // namespace
}  // namespace ossa::corpus
