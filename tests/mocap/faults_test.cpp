#include "ossa/mocap/faults.h"

#include "ossa/mocap/overlay.h"
#include "support/expect.h"

namespace ossa::mocap {
namespace {

/// Three seconds of a person who stands in the middle of the picture, trimmed from 10 s on.
View well_filmed() {
  Sighting seen{.confidence = 1};
  for (const auto& [mark, y] :
       {std::pair(Mark::left_shoulder, 200), std::pair(Mark::left_hip, 350),
        std::pair(Mark::left_knee, 480), std::pair(Mark::left_ankle, 610)}) {
    seen[mark] = {{660, y}, {}, 1};
    seen[opposite(mark)] = {{620, y}, {}, 1};
  }
  return {.width = 1280, .height = 720, .start_s = 10, .frames = std::vector(90, seen)};
}

template <class Spoil>
void expect_fault(const char* reason, const Spoil& spoil) {
  View view = well_filmed();
  for (int frame = 30; frame < 60; ++frame) {
    if (frame != 45) spoil(view.frames[frame]);
  }
  spoil(view.frames[80]);  // Too brief to mention.
  const std::vector<Doubt> faults = filming_faults(view);
  ASSERT_EQ(faults.size(), 1) << reason;
  EXPECT_THAT(faults[0].reason, HasSubstr(reason));
  EXPECT_FLOAT_EQ(faults[0].time.start_s, 11);
  EXPECT_FLOAT_EQ(faults[0].time.end_s, 12);
}

TEST(ActionWindow, HoldsThePerformerAndStaysInThePicture) {
  View view = well_filmed();
  const Window still = action_window(view);
  EXPECT_LT(still.size.x, 500);
  EXPECT_LT(distance(still.corner + still.size / 2.0f, Vec2(640, 405)), 1);

  view.frames[40][Mark::left_ankle].pixel = {1300, 610};
  const Window kick = action_window(view);
  EXPECT_LT(kick.corner.x, 620);
  EXPECT_FLOAT_EQ(kick.corner.x + kick.size.x, 1280);
  view.frames.assign(3, {});
  EXPECT_EQ(action_window(view).size, Vec2(1280, 720));
}

TEST(FilmingFaults, AreNamedByTheirTimeInTheVideo) {
  EXPECT_TRUE(filming_faults(well_filmed()).empty());
  expect_fault("lost track", [](Sighting& seen) { seen = {}; });
  expect_fault("feet out of frame", [](Sighting& seen) { seen[Mark::right_ankle].pixel.y = 730; });
  expect_fault("moving camera", [](Sighting& seen) { seen.camera_shift = {2, 0}; });
  expect_fault("person too small", [](Sighting& seen) {
    for (Landmark& mark : seen.marks) mark.pixel /= 4;
  });
}

TEST(Overlay, DrawsLimbsWhereTheCameraSeesThemAtThePicturesScale) {
  const Calibration camera{.focal = Vec2(1000), .centre = {640, 360}};
  CapturedFrame frame;
  frame.marks.fill({0, 0, -1});  // Behind the camera.
  frame.marks[static_cast<int>(Mark::left_hip)] = {0.4f, 0, 4};
  frame.marks[static_cast<int>(Mark::left_knee)] = {0.4f, 0.4f, 4};
  Bitmap picture({320, 180});
  draw_solved(picture, well_filmed(), camera, frame);
  EXPECT_GT(picture.at(185, 100)[2], 200);
  EXPECT_LT(std::ranges::count_if(picture.pixels, [](Pixel it) { return it[2] > 0; }), 150);
}

}  // namespace
}  // namespace ossa::mocap
