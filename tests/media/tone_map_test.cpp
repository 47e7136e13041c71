#include "ossa/media/tone_map.h"

#include "support/expect.h"

namespace ossa {
namespace {

Pixel mapped(Pixel pixel, Transfer transfer) {
  Bitmap picture({1, 1}, pixel);
  tone_map(picture, transfer);
  return picture.pixels[0];
}

Pixel grey(std::uint8_t value) { return {value, value, value, 255}; }

// ITU-R BT.2408 puts an 18% grey card at 38% of either signal, and paper white at 58% of PQ and 75%
// of HLG. The card gives 26 cd/m², which is sRGB's 100.
TEST(ToneMap, PutsTheReferenceLevelsOfBothCurvesInOnePlace) {
  EXPECT_NEAR(mapped(grey(97), Transfer::pq)[1], 100, 2);
  EXPECT_NEAR(mapped(grey(97), Transfer::hlg)[1], 100, 2);
  EXPECT_NEAR(mapped(grey(148), Transfer::pq)[1], 231, 2);
  EXPECT_NEAR(mapped(grey(191), Transfer::hlg)[1], 231, 2);
}

TEST(ToneMap, KeepsGreysGreyAndInOrder) {
  for (const Transfer transfer : {Transfer::pq, Transfer::hlg}) {
    int last = 0;
    for (int value = 0; value < 256; value += 5) {
      const Pixel pixel = mapped(grey(value), transfer);
      EXPECT_GE(pixel[1], last);
      EXPECT_NEAR(pixel[0], pixel[2], 2);
      last = pixel[1];
    }
    EXPECT_GT(last, 245);
  }
}

TEST(ToneMap, NarrowsTheGamutAndLeavesAStandardPictureAlone) {
  const Pixel red{136, 83, 56, 255};  // BT.709's, at paper white, in BT.2020 and PQ.
  const Pixel shown = mapped(red, Transfer::pq);
  EXPECT_GT(shown[0], 225);
  EXPECT_LT(std::max(shown[1], shown[2]), 15);
  EXPECT_EQ(mapped(red, Transfer::standard), red);
}

}  // namespace
}  // namespace ossa
