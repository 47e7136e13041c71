#include "ossa/pipeline/sheet.h"

#include "ossa/media/codec.h"
#include "ossa/pipeline/builtin.h"
#include "support/expect.h"

namespace ossa {
namespace {

/// One bone, with a still clip of each name.
Scene bone_with(const std::vector<std::string>& clips) {
  Scene scene{.nodes = {{.name = "a"}, {.name = "b", .parent = 0, .rest = {axis_y}}}};
  for (const std::string& name : clips) scene.clips.push_back({name});
  return scene;
}

std::string overview(const Scene& scene, const std::vector<std::string>& first = {}) {
  Warnings warnings;
  return overview_sheet(scene, "all.png", first, warnings).bytes;
}

TEST(Sheet, TheOverviewLeadsWithTheNamedClips) {
  const std::string reordered = overview(bone_with({"old", "new"}), {"new"});
  EXPECT_TRUE(reordered == overview(bone_with({"new", "old"})));
  EXPECT_FALSE(reordered == overview(bone_with({"old", "new"})));
}

TEST(Sheet, ManyClipsAreSetSideBySide) {
  const PixelSize size = image_size(overview(bone_with(std::vector<std::string>(40, "clip"))));
  EXPECT_LT(size.height, 40 * 50);
}

TEST(Sheet, ABodyThatFacesBackwardIsStillSeenFromItsFront) {
  const auto front = [](const Scene& scene) {
    Warnings warnings;
    const SheetOptions options{.sides = {"front"}, .bones = true, .cell = PixelSize{96, 96}};
    return decode_image(
        contact_sheet(std::array{SheetInput{"a", scene}}, "a.png", options, warnings).file.bytes);
  };
  // Blue bones are on the body's left, which is the picture's right.
  const auto blue_on_right = [](const Bitmap& picture) {
    int balance = 0;
    for (int i = 0; const Pixel pixel : picture.pixels) {
      const int side = i++ % picture.size.width > picture.size.width / 2 ? 1 : -1;
      if (pixel[2] > pixel[0] + 60) balance += side;
    }
    return balance;
  };
  Scene scene = builtin_scene("mannequin");
  EXPECT_GT(blue_on_right(front(scene)), 10);
  for (Node& node : scene.nodes) {
    if (node.parent == none) node.rest = Transform{.rotation = turn_about(axis_y, pi)} * node.rest;
  }
  EXPECT_GT(blue_on_right(front(scene)), 10);
}

TEST(Sheet, FilesSideBySideShareAScaleAndAFloor) {
  const Scene tall = builtin_scene("mannequin");
  Scene half = tall;
  for (Node& node : half.nodes) {
    if (node.parent == none) node.rest = Transform{.scale = Vec3(0.5f)} * node.rest;
  }
  Warnings warnings;
  const SheetOptions options{.sides = {"front"}, .clay = true, .cell = PixelSize{120, 120}};
  const std::array inputs{SheetInput{"tall", tall}, SheetInput{"half", half}};
  const Bitmap page = decode_image(contact_sheet(inputs, "a.png", options, warnings).file.bytes);
  std::array<Bounds, 2> clay;
  for (int i = 0; const Pixel pixel : page.pixels) {
    const int x = i % page.size.width, y = i++ / page.size.width;
    if (pixel[0] > pixel[2] + 25) clay[2 * x / page.size.width].add(Vec3(x, y, 0));
  }
  EXPECT_NEAR(clay[1].size().y, clay[0].size().y / 2, 3);
  EXPECT_NEAR(clay[1].max.y, clay[0].max.y, 2);
}

}  // namespace
}  // namespace ossa
