#include <fmt/ranges.h>

#include "ossa/mocap/io/cameras.h"
#include "ossa/mocap/io/landmark_file.h"
#include "ossa/mocap/io/names.h"
#include "ossa/mocap/io/timing.h"
#include "support/expect.h"

namespace ossa::mocap {
namespace {

using testing::ThrowsMessage;

View only_view(std::string_view text, const LandmarkHints& hints = {}) {
  Warnings ignored;
  return decode_landmarks(text, hints, ignored).at(0);
}

void expect_refusal(std::string_view text, const char* cause) {
  EXPECT_THAT([&] { only_view(text); }, ThrowsMessage<Error>(HasSubstr(cause)));
}

/// A wrist that moves right by 10 pixels a frame.
View moving_wrist(int frames) {
  View view{.source = "a \"b\".mov", .width = 640, .height = 480, .fps = 60, .models = {"m"}};
  for (int i = 0; i < frames; ++i) {
    Sighting& seen = view.frames.emplace_back(Sighting{.confidence = 0.9f});
    seen[Mark::left_wrist] = {{10.0f * i, 1 / 3.0f}, {0.1f, -0.2f, 0.3f}, 0.8f};
  }
  return view;
}

TEST(LandmarkFile, GivesBackEveryNumber) {
  View view = moving_wrist(3);
  view.frames[1] = {.camera_shift = {2, 3}};
  view.frames[2].hands[1].emplace(HandSighting{.confidence = 0.5f}).marks[20].pixel = {7, 8};
  view.offset_s = 0.25f;
  view.calibration = {{900, 901}, {320, 240}, {0.1f}, {{1, 2, 3}, turn_about(axis_y, 1)}};
  const std::string text = encode_landmarks({&view, 1});
  const View read = only_view(text);
  EXPECT_EQ(read.source, view.source);
  EXPECT_EQ(read.frames[0][Mark::left_wrist].pixel.y, 1 / 3.0f);
  EXPECT_EQ(read.frames[1].confidence, 0);
  EXPECT_EQ(read.frames[2].hands[1].value_or(HandSighting()).marks[20].pixel, Vec2(7, 8));
  EXPECT_EQ(encode_landmarks({&read, 1}), text);
}

TEST(LandmarkFile, TakesAnySubsetOfMarksAndNamesWhatIsWrong) {
  const auto file = [](std::string_view frames, int version = 1) {
    return fmt::format(R"({{"version":{},"views":[{{"fps":30,"depth":"none","width":9,"height":9,
        "names":["RKnee","tail"],"frames":[{}]}}]}})",
                       version, frames);
  };
  const View view = only_view(file(R"(null,{"marks":[[1,2,0.5],null]})"));
  EXPECT_EQ(view.frames.at(1)[Mark::right_knee].pixel, Vec2(1, 2));
  expect_refusal(file(R"(null,{"marks":[[1,2],null]})"), "view 1: frame 1: expected a list of 3");
  expect_refusal(file(R"({"marks":[[1,2,1e30],null]})"), "too large");
  expect_refusal(file(""), "no frames");
  expect_refusal(file("null", 2), "version 2");
  expect_refusal("{\"views\": [", "valid JSON");
  expect_refusal(std::string(500, '['), "nested");
}

TEST(LandmarkNames, KnowOtherSpellings) {
  for (const char* name : {"LWrist", "wrist_l", "Left Wrist", "Anna:LWJC"}) {
    EXPECT_EQ(mark_named(name), Mark::left_wrist) << name;
  }
  EXPECT_EQ(mark_named("REar"), Mark::right_ear);
  EXPECT_EQ(mark_named("heel_l"), Mark::left_heel);
  EXPECT_EQ(mark_named("RBigToe"), Mark::right_toe);
  EXPECT_EQ(mark_named("RSmallToe"), std::nullopt);
}

std::string person_at(int frame, int x, int height) {
  std::vector<int> numbers;
  for (int i = 0; i < 17; ++i) numbers.insert(numbers.end(), {x + i, i * height / 16, 2});
  return fmt::format(R"({{"image_id":"f{}.jpg","keypoints":[{}]}})", frame,
                     fmt::join(numbers, ","));
}

TEST(CocoKeypoints, FollowOnePersonAndLeaveGaps) {
  const std::string text =
      fmt::format("[{},{},{},{},{}]", person_at(5, 900, 400), person_at(5, 100, 160),
                  person_at(6, 105, 160), person_at(7, 110, 160), person_at(7, 910, 400));
  const View largest = only_view(text);
  ASSERT_EQ(largest.frames.size(), 3);
  EXPECT_EQ(largest.frames[1].confidence, 0);
  EXPECT_EQ(largest.frames[2][Mark::right_ankle].pixel, Vec2(926, 400));
  const View leftmost = only_view(text, {.picture_size = Vec2(1920, 1080), .person = 1});
  EXPECT_EQ(leftmost.frames[1][Mark::nose].pixel.x, 105);
  EXPECT_EQ(leftmost.width, 1920);
  expect_refusal(R"([{"image_id":1,"keypoints":[1,2,3]}])", "annotation 1: 1 keypoints");
}

constexpr std::string_view trc_head =
    "PathFileType\t4\t(X/Y/Z)\ta.trc\r\nDataRate\tUnits\r\n60\tmm\r\n"
    "Frame#"
    "\tTime\tLShoulder\t\t\tRShoulder\t\t\tLHip\t\t\tRHip\t\t\tLKnee\t\t\r\n\t\tX1\tY1\r\n\r\n";

TEST(TrcPoints, SurviveASpreadsheetOrSayHowToSaveThem) {
  const View view = only_view(std::string(trc_head) + "1\t0\t\"200,5\"\t0\t0\n");
  EXPECT_FLOAT_EQ(view.frames.at(0)[Mark::left_shoulder].point.x, 0.2005f);
  expect_refusal("\"PathFileType\";4\nDataRate;Units\n60;m\n", "tab-separated");
  expect_refusal("\r\n", "is empty");
}

TEST(TrcPoints, ComeInMetresAndUpright) {
  const View view =
      only_view(std::string(trc_head) +
                "1\t0\t200\t0\t1500,5\t\t\t\tNaN\tNaN\tNaN\t1\t1\t900\t200\t0\t500\r\n"
                "3\t0\t200\t0\t1500\r\n");
  ASSERT_EQ(view.frames.size(), 3);
  EXPECT_LT(distance(view.frames[0][Mark::left_shoulder].point, Vec3(0.2f, 1.5005f, 0)), 1e-5f);
  EXPECT_EQ(view.frames[0][Mark::right_shoulder].confidence, 0);
  EXPECT_EQ(view.frames[0][Mark::left_hip].confidence, 0);
  EXPECT_EQ(view.frames[1].confidence, 0);
  expect_refusal(std::string(trc_head) + "1\t0\t1\tx\t3\n", "line 7");
  expect_refusal("PathFileType\nDataRate Units\n60 m\nFrame# Time LASI\n",
                 "no marker is the left_");
}

TEST(LandmarkTiming, BlendsAndTrims) {
  const View view = resample(moving_wrist(61), 40, 0.5f, 0.75f);
  ASSERT_EQ(view.frames.size(), 11);
  EXPECT_NEAR(view.frames[1][Mark::left_wrist].pixel.x, 315, 1e-3);
  EXPECT_EQ(view.start_s, 0.5f);
  EXPECT_THROW(resample(moving_wrist(3), 30, 1), Error);
}

std::string camera_table(const char* name, int x) {
  return fmt::format(
      "[{}]\nsize = [1088, 1920]\nmatrix = [[1600, 0, 540], [0, 1600, 960], [0, 0, 1]]\n"
      "rotation = [0, 0, 0]\ntranslation = [{}, 0, 3]\n",
      name, x);
}

TEST(CameraFile, GoesToViewsByNameAndScalesWithThem) {
  const auto cameras = decode_cameras(camera_table("cam_01", 1) + camera_table("cam_02", 2) +
                                      camera_table("cam_12", 3));
  std::vector<View> views{{"jump-Cam12.mp4", 1080, 1920}, {"jump_cam1.mp4", 540, 960}};
  assign_cameras(cameras, views);
  EXPECT_EQ(views[0].calibration.value_or(Calibration()).from_world.translation.x, 3);
  EXPECT_EQ(views[1].calibration.value_or(Calibration()).focal.x, 800);
  views[1].width = 1920;
  EXPECT_THAT([&] { assign_cameras(cameras, views); }, ThrowsMessage<Error>(HasSubstr("shape")));
  views[1].source = "b.mp4";
  EXPECT_THAT([&] { assign_cameras(cameras, views); }, ThrowsMessage<Error>(HasSubstr("b.mp4")));
  EXPECT_THAT([] { decode_cameras("[a]\nsize = [1, 1]\n"); },
              ThrowsMessage<Error>(HasSubstr("has no \"matrix\"")));
}

}  // namespace
}  // namespace ossa::mocap
