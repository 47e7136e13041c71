#include "ossa/pipeline/prediction.h"

#include "ossa/base/temporary.h"
#include "ossa/body/mannequin.h"
#include "ossa/formats/npz/npz.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/model/validate.h"
#include "ossa/rig/prediction/predictor.h"
#include "ossa/rig/weights/bind.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace ossa {
namespace {

using testing::ElementsAre;
using Integers = std::vector<std::int64_t>;

/// The mannequin, as a mesh alone and as a perfect prediction. Its joints are its first nodes.
struct Truth {
  Truth() : prediction(decode_prediction(encode_request(rigged, true))) {
    prediction.columns = prediction.joints.size();
    for (const Weights& vertex : weights) {
      for (int j = 0; j < std::ssize(prediction.joints); ++j)
        prediction.weights.push_back(weight_of(vertex, j));
    }
    bare.meshes = rigged.meshes;
    bare.materials = rigged.materials;
    for (Surface& surface : bare.meshes[0].surfaces) surface.influences = {};
    bare.nodes.push_back({.mesh = 0});
  }

  float& at(std::size_t row, int column) {
    return prediction.weights[row * prediction.columns + column];
  }

  /// The mean summed difference from the true weights, with joints matched by name.
  float error(const Scene& scene) const {
    std::vector<Weights> found = skin_weights(scene);
    float sum = 0;
    for (std::size_t v = 0; v < found.size(); ++v) {
      for (JointWeight& it : found[v]) it.joint = find_node(rigged, scene.nodes[it.joint].name);
      sum += weight_difference(found[v], weights[v]);
    }
    return sum / found.size();
  }

  Scene applied(bool keep_skeleton = false) {
    Scene scene = keep_skeleton ? rigged : bare;
    report = apply_prediction(scene, prediction, keep_skeleton, warnings);
    validate(scene);
    return scene;
  }

  Scene rigged = make_mannequin();
  Scene bare;
  std::vector<Weights> weights = skin_weights(rigged);
  Prediction prediction;
  PredictedSkin report;
  Warnings warnings;
};

TEST(Prediction, GoodWeightsSurvive) {
  Truth truth;
  EXPECT_LT(truth.error(truth.applied()), 0.02f);
  EXPECT_THAT(truth.warnings, testing::IsEmpty());
}

TEST(Prediction, LosesItsHazeAndLeaks) {
  Truth truth;
  std::mt19937 random = seeded(1);
  const NodeIndex hand = find_node(truth.rigged, "hand_l");
  const NodeIndex foot = find_node(truth.rigged, "foot_r");
  for (std::size_t row = 0; row < truth.weights.size(); ++row) {
    const float sum = random_between(random, 0.05f, 2.6f);
    const Vec3 place = truth.prediction.points[row];
    if (place.x > 0 && place.y < 0.8f) truth.at(row, place.y > 0.2f ? hand : foot) += 0.5f;
    for (int j = 0; j < std::ssize(truth.prediction.joints); ++j) {
      truth.at(row, j) = sum * (truth.at(row, j) + random_between(random, 0, 0.01f));
    }
  }
  EXPECT_LT(truth.error(truth.applied()), 0.03f);
  EXPECT_GT(truth.report.leaked, 0.01f);
}

TEST(Prediction, IsInterpolatedFromPointsInAnotherSpace) {
  Truth truth;
  const Prediction whole = truth.prediction;
  const Transform space{{0.3f, 0, -1}, turn_about(axis_x, pi / 2), Vec3(1.1f)};
  truth.prediction.points.clear();
  truth.prediction.weights.clear();
  for (std::size_t row = 0; row < whole.rows(); ++row) {
    if (row % 3 == 1) continue;
    truth.prediction.points.push_back(transform_point(space, whole.points[row]));
    std::copy_n(&whole.weights[row * whole.columns], whole.columns,
                std::back_inserter(truth.prediction.weights));
  }
  for (Vec3& joint : truth.prediction.joints) joint = transform_point(space, joint);
  const Scene scene = truth.applied();
  EXPECT_LT(truth.error(scene), 0.2f);
  EXPECT_THAT(truth.warnings, ElementsAre(HasSubstr("turned by 90 degrees")));
  const auto world = world_transforms(scene, rest_pose(scene).local);
  const Transform& elbow = world[find_node(scene, "lowerarm_l")];
  EXPECT_TRUE(near(elbow.translation, whole.joints[find_node(truth.rigged, "lowerarm_l")], 0.01f));
  EXPECT_TRUE(near(elbow.rotation * axis_y,
                   unit(world[find_node(scene, "hand_l")].translation - elbow.translation), 0.01f));
}

TEST(Prediction, WeightsAKeptSkeletonAndFillsEmptyRows) {
  Truth truth;
  truth.prediction.joints.clear();
  truth.prediction.names.clear();
  truth.prediction.points.clear();
  std::fill_n(truth.prediction.weights.begin(), 100 * truth.prediction.columns, 0);
  const Scene scene = truth.applied(true);
  EXPECT_EQ(scene.nodes.size(), truth.rigged.nodes.size());
  EXPECT_GT(truth.report.filled_vertices, 0);
  EXPECT_EQ(std::ranges::count(skin_weights(scene), Weights()), 0);
  EXPECT_LT(truth.error(scene), 0.05f);
}

TEST(Prediction, ANamelessHumanoidInAnyOrderIsNamedAndWeighted) {
  Truth truth;
  const std::size_t count = truth.prediction.joints.size();
  std::vector<float> joints;
  Integers parents;
  for (std::size_t j = count; j-- > 0;) {
    const Vec3 place = truth.prediction.joints[j];
    const int parent = truth.prediction.parents[j];
    joints.insert(joints.end(), {place.x, place.y, place.z});
    parents.push_back(parent == none ? none : static_cast<int>(count) - 1 - parent);
  }
  const TemporaryFolder folder;
  write_file(folder / "p.npz",
             encode_npz({{"joints", {{count, 3}, joints}}, {"parents", {{count}, parents}}}));
  Scene scene = truth.bare;
  const PredictionReport report = rig_by_prediction(scene, {.file = folder / "p.npz"}, false,
                                                    SkeletonFamily::unreal, truth.warnings);
  validate(scene);
  ASSERT_TRUE(report.body);
  EXPECT_EQ(scene.nodes[(*report.body)[Role::left_hand]].name, "hand_l");
  EXPECT_GT(world_matrices(scene, rest_pose(scene).local)[find_node(scene, "hand_l")][3].x, 0);
  EXPECT_EQ(std::ranges::count(skin_weights(scene), Weights()), 0);
}

TEST(Prediction, OfAnotherMeshIsRefused) {
  Truth truth;
  const auto refusal = [&] { return error_of([&] { truth.applied(); }); };
  for (Vec3& point : truth.prediction.points) point = unit(point - axis_y);
  EXPECT_THAT(refusal(), HasSubstr("another mesh"));
  truth.prediction.points.clear();
  for (Vec3& joint : truth.prediction.joints) joint *= 100;
  EXPECT_THAT(refusal(), HasSubstr("lie outside the mesh"));
  truth.prediction.weights.resize(10 * truth.prediction.columns);
  EXPECT_THAT(refusal(), HasSubstr("10 rows"));
}

TEST(Prediction, ErrorsSayWhatWasExpected) {
  const auto refusal = [](const std::string& key, const std::optional<NpyArray>& array) {
    NpzArrays arrays{{"joints", {{2, 3}, std::vector<float>(6)}},
                     {"parents", {{2}, Integers{-1, 0}}}};
    arrays.erase(key);
    if (array) arrays[key] = *array;
    return error_of([&] { decode_prediction(encode_npz(arrays)); });
  };
  EXPECT_EQ(refusal("version", {}), "(no error)");
  EXPECT_THAT(refusal("joints", {}), HasSubstr("only [parents]; expected joints (J, 3)"));
  EXPECT_THAT(refusal("parents", {{{2}, Integers{1, 0}}}), HasSubstr("cycle"));
  EXPECT_THAT(refusal("parents", {{{2}, Integers{-1, 2}}}), HasSubstr("expected 0 to 1"));
  EXPECT_THAT(refusal("skin", {{{2, 3}, std::vector<float>(6)}}), HasSubstr("shape (2, 3)"));
  EXPECT_THAT(refusal("weights", {{{1, 2}, std::vector{0.0f, infinity}}}),
              HasSubstr("inf in row 0"));
  EXPECT_THAT(refusal("names", {{{2}, Integers{1, 2}}}), HasSubstr("expected text"));
  EXPECT_THAT(refusal("version", {{{}, Integers{2}}}), HasSubstr("version 2"));
}

TEST(Predictor, CommandsAreSplitWithoutAShell) {
  EXPECT_THAT(split_command(R"( run "my model.py" --x='a "b"' '' C:\m $HOME;*)"),
              ElementsAre("run", "my model.py", "--x=a \"b\"", "", R"(C:\m)", "$HOME;*"));
  EXPECT_THAT(error_of([] { split_command("run 'x"); }), HasSubstr("never closed"));
  EXPECT_THAT(error_of([] { split_command(" "); }), HasSubstr("empty"));
}

#ifndef _WIN32

TEST(Predictor, IsGivenBothPaths) {
  EXPECT_EQ(run_predictor("cp", "bytes", 60), "bytes");
  EXPECT_EQ(run_predictor("dd of={output} if={input}", "bytes", 60), "bytes");
}

TEST(Predictor, FailuresSayWhatHappened) {
  const auto failure = [](std::string_view command, float time_limit_s = 60) {
    return error_of([&] { run_predictor(command, "", time_limit_s); });
  };
  EXPECT_THAT(failure("sh -c 'echo trace >&2; echo no GPU >&2; exit 3'"),
              HasSubstr("code 3, saying \"no GPU\""));
  EXPECT_THAT(failure("true"), HasSubstr("wrote nothing"));
  EXPECT_THAT(failure("sh -c 'exec sleep 60'", 0.05f), HasSubstr("--predictor-timeout"));
  EXPECT_THAT(failure("ossa-no-such-program"), HasSubstr("cannot start"));
}

#endif

}  // namespace
}  // namespace ossa
