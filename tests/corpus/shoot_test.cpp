#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ossa/base/error.h"
#include "ossa/base/sha256.h"
#include "ossa/base/temporary.h"
#include "ossa/base/thread_limit.h"
#include "ossa/corpus/shards/measures.h"
#include "ossa/corpus/shoot/mask.h"
#include "ossa/media/codec.h"
#include "support/stick_corpus.h"

namespace ossa::corpus {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr Id front = 0;
constexpr Id back = 1;

Shot shot_of(const Plan& plan, Id camera, Rung rung = Rung::lit) {
  return Photographer(plan, stick_figure, {rung, 8}).shoot_image(camera);
}

glm::ivec2 pixel_of(const Shot& shot, Vec3 point) {
  return {shot.image.to_pixel(shot.image.to_camera(point))};
}

/// The mean linear colour of the nine pixels round a point.
Vec3 color_near(const Shot& shot, Vec3 point) {
  const glm::ivec2 at = pixel_of(shot, point);
  Vec3 sum(0);
  for (int i = 0; i < 9; ++i) {
    sum += Vec3(to_linear(shot.pictures->color.at(at.x + i % 3 - 1, at.y + i / 3 - 1)));
  }
  return sum / 9.0f;
}

/// A red wall to the subject's right, whose shadow falls away from the subject.
Plan plan_with_wall() {
  Plan plan = stick_plan(1);
  plan.occluders = {{0, 0, Solid::box, {-0.9f, 0.4f, 0}, {0.05f, 0.4f, 0.7f}, 0, {0.9f, 0, 0}}};
  return plan;
}
constexpr Vec3 in_shadow{-1.35f, 0, 0};
constexpr Vec3 beside_wall{-0.72f, 0, -0.3f};
constexpr Vec3 in_the_open{1.3f, 0, -0.3f};

TEST(CorpusShot, MapsHoldTheSurfaceThatAPixelsCentreSees) {
  const Shot shot = shot_of(stick_plan(1), front);
  const Pictures& maps = *shot.pictures;
  const glm::ivec2 knee = pixel_of(shot, {0.12f, 0.3f, 0.04f});
  EXPECT_GT(knee.x, 84) << "a person's left is on the right of a picture from the front";
  EXPECT_EQ(maps.persons.at(knee.x, knee.y), 1);
  EXPECT_EQ(Part(maps.parts.at(knee.x, knee.y)), Part::left_lower_leg);
  EXPECT_NEAR(maps.depth_mm.at(knee.x, knee.y), 1000 * shot.image.to_camera({0.12f, 0.3f, 0.04f}).z,
              1.5);
  EXPECT_THAT(maps.normals.at(knee.x, knee.y),
              ElementsAre(testing::AnyOf(127, 128), testing::Gt(127), 0, 255));
  EXPECT_EQ(maps.depth_mm.at(0, 0), 0);

  // The floor, unprojected from a pixel's centre.
  const CameraRow camera = stick_plan(1).cameras[front];
  const Vec3 ahead((Vec2(10.5f, 110.5f) - camera.centre_px) / camera.focal_px, 1);
  EXPECT_NEAR((camera.position + camera.rotation * ahead * (maps.depth_mm.at(10, 110) / 1000.0f)).y,
              0, 3e-4);
}

TEST(CorpusShot, JointsAreVisibleHiddenOrOutside) {
  Plan plan = stick_plan(1);
  plan.occluders = {{0, 0, Solid::cylinder, {0, 0.4f, 1}, {0.3f, 0.4f, 0.3f}}};
  plan.cameras[front].centre_px.x = 140;
  const LabelRow label = shot_of(plan, front).labels.front();
  const auto seen = [&](Role role) { return label.joints.visibility[joint_of(role)]; };
  EXPECT_EQ(seen(Role::right_hand), visibility::visible);
  EXPECT_EQ(seen(Role::left_hand), visibility::outside);
  EXPECT_EQ(seen(Role::left_lower_leg), visibility::hidden);
  EXPECT_EQ(label.keypoints.visibility[0], visibility::visible);
  EXPECT_EQ(label.box.x + label.box.z, 160);
  EXPECT_GT(label.full_box.x + label.full_box.z, 170);
  EXPECT_EQ(shot_of(plan, back).labels.front().keypoints.visibility[0], visibility::hidden);

  plan.cameras[front] = {
      0,          0,        160,          120,
      {190, 190}, {80, 60}, {4, 1.4f, 0}, turn_between(axis_z, axis_y, -axis_x, -axis_y)};
  const LabelRow side = shot_of(plan, front).labels.front();
  EXPECT_EQ(side.joints.visibility[joint_of(Role::left_lower_leg)], visibility::visible);
  EXPECT_EQ(side.joints.visibility[joint_of(Role::right_upper_arm)], visibility::hidden);
}

TEST(CorpusShot, APersonBehindTheCameraHasNoPixels) {
  Plan plan = stick_plan(2);
  plan.people.back().position.z = 6;
  const Shot shot = shot_of(plan, 2);
  EXPECT_EQ(shot.labels.back().area_px, 0);
  EXPECT_TRUE(std::isnan(shot.labels.back().joints.pixels[0].x));
  for (const Finding& it : measure_shot(plan, shot)) {
    EXPECT_LE(it.value, proof_rules[static_cast<int>(it.proof)].limit) << it.what;
  }
}

TEST(CorpusShot, EachRungAddsToTheLightAndLeavesTheLabels) {
  const Plan plan = plan_with_wall();
  const Shot labels = shot_of(plan, back, Rung::labels);
  const Shot flat = shot_of(plan, back, Rung::flat);
  const Shot lit = shot_of(plan, back, Rung::lit);
  const Shot path = shot_of(plan, back, Rung::path);
  EXPECT_FALSE(labels.pictures);
  for (const Shot* shot : {&flat, &lit, &path}) {
    EXPECT_EQ(shot->labels[0].mask_rle, labels.labels[0].mask_rle);
    EXPECT_EQ(shot->labels[0].joints.visibility, labels.labels[0].joints.visibility);
    EXPECT_TRUE(shot->pictures->depth_mm == flat.pictures->depth_mm);
  }
  const float open = 0.5f * (0.3f + 0.7f * std::sqrt(0.5f));
  EXPECT_NEAR(color_near(flat, in_shadow).g, 0.5f, 0.005f);
  EXPECT_NEAR(color_near(lit, in_the_open).g, open, 0.005f);
  EXPECT_NEAR(color_near(path, in_the_open).g, open, 0.02f);
  EXPECT_LT(color_near(lit, in_shadow).g, 0.155f);
  EXPECT_LT(color_near(path, in_shadow).g, 0.155f);

  const auto redness = [](const Shot& shot) {
    return color_near(shot, beside_wall).r / color_near(shot, beside_wall).g;
  };
  EXPECT_NEAR(redness(lit), 1, 0.02f);
  EXPECT_GT(redness(path), 1.2f);
}

TEST(CorpusShot, ThreadsChangeNoPath) {
  const Plan plan = plan_with_wall();
  Shot alone;
  with_thread_limit(1, [&] { alone = shot_of(plan, back, Rung::path); });
  EXPECT_TRUE(alone.pictures->color == shot_of(plan, back, Rung::path).pictures->color);
}

TEST(CorpusShot, APhotographFillsThePictureAndTakesShadows) {
  const TemporaryFolder folder;
  const std::string green = encode_image(Bitmap({900, 300}, {0, 200, 0, 255}), ImageFormat::png);
  write_file(folder / "lawn.png", green);
  Plan plan = plan_with_wall();
  plan.sources.push_back({.id = 3,
                          .kind = SourceKind::background,
                          .path = to_string(folder / "lawn.png"),
                          .sha256 = sha256(green)});
  plan.scenes[0].background = 3;
  const Shot shot = shot_of(plan, back);
  const glm::ivec2 open = pixel_of(shot, in_the_open);
  EXPECT_EQ(shot.pictures->color.at(open.x, open.y), (Pixel{0, 200, 0, 255}));
  EXPECT_EQ(shot.pictures->depth_mm.at(open.x, open.y), 0);
  EXPECT_LT(color_near(shot, in_shadow).g, 0.5f * color_near(shot, in_the_open).g);

  write_file(folder / "lawn.png", green + ' ');
  EXPECT_THAT([&] { shot_of(plan, back); },
              ThrowsMessage<Error>(HasSubstr("lawn.png: has changed")));
}

TEST(CorpusShot, ACameraThatCannotBeIsRefused) {
  Plan plan = stick_plan(1);
  plan.cameras[front].width = -4;
  plan.cameras[back].position.x = infinity;
  EXPECT_THAT([&] { shot_of(plan, front); }, ThrowsMessage<Error>(HasSubstr("-4 by 120")));
  EXPECT_THAT([&] { shot_of(plan, back); }, ThrowsMessage<Error>(HasSubstr("no valid place")));
}

TEST(CorpusShot, RunLengthsAreCocos) {
  Raster<std::uint8_t> mask({6, 40});
  for (int y = 3; y < 38; ++y) mask.at(1, y) = 2;
  for (int y = 5; y < 9; ++y) mask.at(2, y) = mask.at(4, y) = 2;
  const MaskOutline outline = outline_of(mask, 2);
  EXPECT_EQ(outline.rle, "[1S17QOU20K");  // From pycocotools.
  EXPECT_EQ(outline.box, Vec4(1, 3, 4, 35));
  EXPECT_EQ(outline.area_px, 43);
}

TEST(CorpusShot, MapsComeBackFromPng) {
  const Pictures maps = *shot_of(stick_plan(1), front).pictures;
  EXPECT_TRUE(decode_image(quick_png(maps.color)) == maps.color);
  EXPECT_TRUE(decode_grey_png<std::uint16_t>(quick_png(maps.depth_mm)) == maps.depth_mm);
  EXPECT_TRUE(decode_grey_png<std::uint8_t>(quick_png(maps.parts)) == maps.parts);
  EXPECT_THROW(decode_grey_png<std::uint16_t>(quick_png(maps.parts)), Error);
  EXPECT_THROW(decode_grey_png<std::uint8_t>(quick_png(maps.parts).substr(0, 90)), Error);
}

struct CorpusMeasures : testing::Test {
  /// The checks that fail once the defect is planted.
  std::vector<std::string_view> failing(const std::function<void(Shot&)>& plant) const {
    Shot shot = sound;
    plant(shot);
    std::vector<std::string_view> names;
    for (const Finding& it : measure_shot(plan, shot)) {
      const ProofRule& rule = proof_rules[static_cast<int>(it.proof)];
      if (it.value > rule.limit && (names.empty() || names.back() != rule.name))
        names.push_back(rule.name);
    }
    return names;
  }

  Plan plan = stick_plan(2);
  Shot sound = shot_of(plan, 2);
};

TEST_F(CorpusMeasures, ASoundShotPasses) {
  EXPECT_THAT(failing([](Shot&) {}), IsEmpty());
}

TEST_F(CorpusMeasures, ALabelThatIsOffFailsReprojection) {
  const auto only = ElementsAre("reprojection");
  EXPECT_THAT(failing([](Shot& it) { it.labels[1].joints.pixels[40].x += 0.02; }), only);
  EXPECT_THAT(failing([](Shot& it) { it.labels[0].keypoints.pixels[3].y = std::nan(""); }), only);
  EXPECT_THAT(failing([](Shot& it) { it.labels[0].keypoints.camera[9].z *= 1.001; }), only);
  EXPECT_THAT(failing([](Shot& it) { it.labels[0].joints.visibility[5] = 0; }), only);
}

TEST_F(CorpusMeasures, HalfAPixelInTheIntrinsicsFailsCameras) {
  EXPECT_THAT(failing([](Shot& it) { it.image.intrinsics[0].z -= 0.5; }), Contains("cameras"));
  EXPECT_THAT(failing([](Shot& it) { it.image.world_to_camera[1] *= -1; }), Contains("cameras"));
}

TEST_F(CorpusMeasures, AnotherShapeOrBoneFailsBodies) {
  EXPECT_THAT(failing([](Shot& it) { it.labels[0].phenotype.weight = 1; }), ElementsAre("bodies"));
  EXPECT_THAT(failing([](Shot& it) { it.labels[0].joints.world[4].y += 0.001f; }),
              Contains("bodies"));
}

TEST_F(CorpusMeasures, SwappedSidesPeopleOrBoxesFailMasks) {
  const auto swap_sides = [](Shot& it) {
    for (std::uint8_t& part : it.pictures->parts.values)
      part += part >= 10 ? -6 : part >= 4 ? 6 : 0;
  };
  const auto only = ElementsAre("masks");
  EXPECT_THAT(failing(swap_sides), only);
  EXPECT_THAT(failing([](Shot& it) { it.labels[0].mask_value = 2; }), only);
  EXPECT_THAT(failing([](Shot& it) { it.labels[0].box.x += 1; }), only);
  EXPECT_THAT(failing([](Shot& it) { it.labels[0].full_box.w /= 2; }), only);
  EXPECT_THAT(failing([](Shot& it) { it.pictures->parts.at(0, 0) = 1; }), only);
}

TEST_F(CorpusMeasures, DepthAtAnotherScaleFails) {
  for (const float scale : {1.03f, 0.9f}) {
    const auto rescale = [&](Shot& it) {
      for (std::uint16_t& depth : it.pictures->depth_mm.values)
        depth = std::min(depth * scale, 65535.0f);
    };
    EXPECT_THAT(failing(rescale), ElementsAre("depth"));
  }
}

TEST_F(CorpusMeasures, NormalsInOtherAxesFail) {
  const auto turn = [](Shot& it) {
    for (Pixel& normal : it.pictures->normals.pixels) std::swap(normal[0], normal[1]);
  };
  EXPECT_THAT(failing(turn), ElementsAre("normals"));
}

}  // namespace
}  // namespace ossa::corpus
