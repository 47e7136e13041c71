#include "ossa/corpus/import/import.h"

#include "corpus/trial_plan.h"
#include "ossa/base/temporary.h"
#include "ossa/base/text.h"
#include "ossa/corpus/audit/audit.h"
#include "ossa/corpus/figure.h"
#include "ossa/corpus/import/joint_names.h"
#include "ossa/media/codec.h"
#include "ossa/pipeline/corpus/import_job.h"
#include "support/expect.h"

namespace ossa::corpus {
namespace {

constexpr const char* header =
    R"({"version": 1, "model": {"name": "net", "checkpoint": "epoch9", "licence": "MIT"}})";

/// Someone who faces the camera, with their left arm raised.
std::string photograph(std::string_view image, std::string_view more = "") {
  return fmt::format(R"({{"image": "{}", "focal_px": 400, "licence": "CC-BY-2.0", "people": [{{{}
      "position": [0.5, 0, 4], "rotations": {{"hips": [1, 0, 0, 0], "leftUpperArm": [0, 0, 1.5708]}}}}]}})",
                     image, more);
}

std::string lines(std::vector<std::string> objects) {
  for (std::string& object : objects) std::erase(object, '\n');
  return join(objects, "\n");
}

TEST(CorpusImport, KeepsEachPersonWhereTheCameraSawThem) {
  const TemporaryFolder folder;
  write_file(folder / "a.png", encode_image(Bitmap({640, 480}), ImageFormat::png));
  write_file(folder / "b.png", encode_image(Bitmap({640, 481}), ImageFormat::png));
  write_file(folder / "in.jsonl",
             lines({header, photograph("a.png", R"("identity": "A", "stature_m": 1.6,)"),
                    photograph("b.png", R"("identity": "A",)"),
                    photograph("c.png", R"("phenotype": {"age": 0.2},)")}));
  Warnings warnings;
  const Plan plan = import_corpus(trial_body(), {folder / "in.jsonl"}, warnings);
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("the first on line 4")));
  ASSERT_EQ(plan.scenes.size(), 2);
  ASSERT_EQ(plan.identities.size(), 1);
  EXPECT_NEAR(plan.identities[0].stature_m, 1.6f, 1e-3f);
  const SourceRow& model = plan.sources[plan.poses[0].source];
  EXPECT_EQ(std::tie(model.name, model.version), std::tuple("net", "epoch9"));

  const Figure figure = FigureMaker(trial_body().model, plan.garments)(
      plan.identities[0], plan.poses[0], plan.people[0]);
  const auto pixel = [&](Role role) {
    return plan.cameras[0].to_pixel(plan.cameras[0].to_camera(figure.joints[joint_of(role)]));
  };
  EXPECT_TRUE(near({pixel(Role::hips), 0}, {370, 240, 0}, 1e-3f));
  EXPECT_LT(pixel(Role::left_hand).y, pixel(Role::head).y);
  EXPECT_GT(pixel(Role::left_hand).x, pixel(Role::head).x);

  const AuditReport report = audit_plan(plan, trial_body());
  EXPECT_TRUE(report.passed());
  EXPECT_EQ(find_result(report.checks, "floor")->status, Status::unchecked);
}

TEST(CorpusImport, FoldsSomasExtraJointsIntoOurs) {
  const Quat nod = turn_about(axis_x, 0.3f), turn = turn_about(axis_y, 0.5f);
  const ByJoint<Quat> ours =
      on_our_joints(JointNames::soma, std::vector<NamedRotation>{{"Neck2", turn},
                                                                 {"Neck1", nod},
                                                                 {"Chest", nod},
                                                                 {"RightLeg", turn},
                                                                 {"Jaw", nod},
                                                                 {"LeftHandIndex1", nod},
                                                                 {"LeftHandIndex2", turn},
                                                                 {"LeftHandIndex4", nod},
                                                                 {"LeftHandThumb3", turn}});
  ByJoint<Quat> expected;
  expected[joint_of(Role::neck)] = expected[joint_of(Role::left_index_proximal)] = nod * turn;
  expected[joint_of(Role::upper_chest)] = expected[joint_of(Role::left_index_distal)] = nod;
  expected[joint_of(Role::right_upper_leg)] = expected[joint_of(Role::left_thumb_distal)] = turn;
  for (int j = 0; j < joint_count; ++j) EXPECT_LT(angle_between(ours[j], expected[j]), 1e-5f) << j;
}

TEST(CorpusImport, NamesTheLineAndTheKeyOfAFault) {
  const auto error = [](std::string_view more) {
    return error_of([&] { parse_estimates(lines({header, photograph("a.png", more)})); });
  };
  EXPECT_THAT(error(R"("stature_m": 170,)"),
              HasSubstr("line 2: people: item 0: stature_m is 170; give metres"));
  EXPECT_THAT(error(R"("betas": [],)"), HasSubstr("\"betas\" is no key"));
  EXPECT_THAT(error(R"("phenotype": {"weight": 70},)"), HasSubstr("weight is 70"));
  EXPECT_THAT(error(R"("stature_m": NaN,)"), HasSubstr("line 2: not valid JSON"));
  EXPECT_THAT(error_of([] { parse_estimates(lines({photograph("a.png")})); }),
              HasSubstr("line 1: should name the model"));
  EXPECT_THAT(error_of([] { parse_estimates(header); }), HasSubstr("no photograph"));
  EXPECT_THAT(
      error_of([] { on_our_joints(JointNames::ossa, std::vector<NamedRotation>{{"LeftArm"}}); }),
      HasSubstr("no joint"));
}

}  // namespace
}  // namespace ossa::corpus
