// What tracking does around its models. tests/cli/test_tracking.py runs it with them.

#include <random>

#include "ossa/mocap/vision/background.h"
#include "ossa/mocap/vision/people.h"
#include "ossa/mocap/vision/sound_match.h"
#include "ossa/mocap/vision/timeline.h"
#include "support/expect.h"

namespace ossa::mocap {
namespace {

template <class Shade>
Picture painted(PixelSize size, const Shade& shade) {
  Bitmap bitmap(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Vec3 color = Vec3(shade(Vec2(x, y) + 0.5f)) * 255.0f;
      for (int c = 0; c < 3; ++c) bitmap.at(x, y)[c] = std::lround(color[c]);
    }
  }
  return {std::move(bitmap), 0};
}

constexpr int crop_size = 32;

std::vector<float> cropped(const Picture& picture, const Region& region, bool mirrored = false) {
  std::vector<float> rgb(crop_size * crop_size * 3);
  crop(picture, region, crop_size, {.mirrored = mirrored}, rgb);
  return rgb;
}

TEST(Crop, ShowsAPointWhereItsRegionPlacesIt) {
  const Vec2 spot(150, 80);
  const Picture picture =
      painted({256, 192}, [&](Vec2 p) { return ease(14, 6, distance(p, spot)); });
  for (const bool mirrored : {false, true}) {
    const Region region{{130, 100}, 140, radians(30)};
    const std::vector<float> rgb = cropped(picture, region, mirrored);
    Vec3 sum(0);
    for (int y = 0, i = 0; y < crop_size; ++y) {
      for (int x = 0; x < crop_size; ++x, i += 3)
        sum += rgb[i] * Vec3(mirrored ? crop_size - x - 0.5f : x + 0.5f, y + 0.5f, 1);
    }
    EXPECT_LT(distance(region.place(Vec2(sum) / sum.z, crop_size), spot), 0.4f);
  }
}

TEST(Crop, IsTheSameThroughHaze) {
  const auto ramp = [](float black, float range) {
    return cropped(painted({64, 64}, [&](Vec2 p) { return black + range * p.x / 64; }),
                   {{32, 32}, 64});
  };
  EXPECT_THAT(ramp(0.4f, 0.5f), testing::Pointwise(testing::FloatNear(0.02f), ramp(0, 1)));
}

TEST(Tiles, LeaveNoPlaceWhereASmallPersonIsCut) {
  for (const Vec2 size : {Vec2(1920, 1080), Vec2(720, 1280), Vec2(600, 600)}) {
    const std::vector<Region> tiles = tiles_of(size, 2, 0);
    const float reach = tiles[0].side / 6;
    for (int i = 0; i <= 40 * 41; ++i) {
      const int column = i % 41, row = i / 41;
      const Vec2 centre = mix(Vec2(reach), size - reach, Vec2(column, row) / 40.0f);
      EXPECT_TRUE(std::ranges::any_of(tiles, [&](const Region& tile) {
        return all(lessThan(abs(centre - tile.centre), Vec2(tile.side / 2 - reach + 0.01f)));
      }));
    }
  }
}

float texture(Vec2 p) {
  return 0.5f + 0.2f * std::sin(p.x / 23) * std::cos(p.y / 19) +
         0.2f * std::sin(p.x / 6 + 1) * std::sin(p.y / 5);
}

TEST(Background, ShowsAPanButNotThePerformerOrABlankWall) {
  const Region performer{{192, 144}, 300};
  const Picture before = painted({384, 288}, texture);
  const Vec2 pan(6.5f, -3);
  const Picture panned = painted({384, 288}, [&](Vec2 p) { return 0.05f + texture(p - pan); });
  EXPECT_LT(distance(background_shift(before, panned, performer), pan), 0.2f);

  const Picture stepped =
      painted({384, 288}, [&](Vec2 p) { return texture(std::abs(p.x - 192) < 70 ? p - pan : p); });
  EXPECT_LT(length(background_shift(before, stepped, performer)), 0.1f);
  const Picture wall = painted({384, 288}, [](Vec2) { return 0.5f; });
  EXPECT_EQ(background_shift(wall, wall, performer), Vec2(0));
}

/// Standing at `x` in a picture 200 high.
Figure figure_at(float x, float scale = 1) {
  using enum Mark;
  Figure figure{.region = {{x, 100}, 200 * scale}, .presence = 1, .clarity = 1};
  for (const auto& [mark, height_m] : {std::pair{left_shoulder, 0.5f},
                                       {left_elbow, 0.25f},
                                       {left_wrist, 0},
                                       {left_hip, 0},
                                       {left_knee, -0.4f},
                                       {left_ankle, -0.8f}}) {
    for (const Mark each : {mark, opposite(mark)}) {
      const Vec3 point(each == mark ? 0.15f : -0.15f, height_m, 0);
      figure.marks[static_cast<int>(each)] = {
          figure.region.centre + 100 * scale * Vec2(point.x, -point.y), point, 1};
    }
  }
  return figure;
}

/// Red clothes on the left, the same in shade in the middle, and blue ones on the right.
Picture wardrobe() {
  return painted({300, 200}, [](Vec2 p) {
    return p.x < 200 ? Vec3(0.7f, 0.3f, 0.3f) - (p.x < 100 ? 0 : 0.1f) : Vec3(0.3f, 0.3f, 0.7f);
  });
}

TEST(Crowd, KnowsABystanderByTheirClothes) {
  const Picture picture = wardrobe();
  const Figure performer = figure_at(50), other = figure_at(250);
  const Look red = look_of(performer, picture), blue = look_of(other, picture);
  EXPECT_LT(difference(red, look_of(figure_at(150), picture)), 0.5f);

  Crowd crowd;
  crowd.count(picture, nullptr, {&other, 1});
  EXPECT_EQ(crowd.difference_from(blue), infinity) << "so far this may be the performer";
  crowd.count(picture, &performer, {&other, 1});
  EXPECT_EQ(crowd.bystanders.size(), 1);
  EXPECT_LT(crowd.difference_from(blue), 0.1f);
  EXPECT_GT(crowd.difference_from(red), 1);
  EXPECT_TRUE(crowd.stands_at(other.region, blue));
  EXPECT_FALSE(crowd.stands_at(other.region, red));
}

TEST(Crowd, NamesARivalOnlyIfTheyAreFarMoreProminent) {
  for (const float scale : {0.9f, 0.5f}) {
    const Figure performer = figure_at(50, scale), other = figure_at(250);
    Crowd crowd;
    crowd.count(wardrobe(), &performer, {&other, 1});
    EXPECT_EQ(crowd.rival() != nullptr, scale == 0.5f);
  }
}

TimedSighting sighted(float time_s, float x, bool mirrored = false) {
  TimedSighting timed{time_s, {.confidence = 1}, mirrored, 500};
  timed.seen.marks.fill({{x, 0}, {x / 100, 0, 0}, 1});
  return timed;
}

TEST(Sightings, LoseTheMirrorsZigzagButNotTheirMotion) {
  const auto truth = [](float i) { return 0.5f * i * i; };
  const auto zigzag = [&](float bias) {
    std::vector<TimedSighting> all;
    all.reserve(12);
    for (int i = 0; i < 12; ++i)
      all.push_back(sighted(i / 30.0f, truth(i) + (i % 2 == 0 ? bias : -bias), i % 2 == 1));
    remove_mirror_bias(all);
    return all;
  };
  const std::vector<TimedSighting> mended = zigzag(4), gross = zigzag(60);
  for (int i = 2; i < 10; ++i) {
    EXPECT_NEAR(mended[i].seen.marks[0].pixel.x, truth(i), 1e-3);
    EXPECT_NEAR(mended[i].seen.marks[0].point.x, truth(i) / 100, 1e-5);
    EXPECT_NEAR(std::abs(gross[i].seen.marks[0].pixel.x - truth(i)), 60, 1e-3);
    EXPECT_LT(gross[i].seen.marks[0].confidence, 0.5f);
  }
}

TEST(Sightings, AreBlendedToEvenStepsButNotAcrossALoss) {
  std::vector all{sighted(0, 0), sighted(0.25f, 25), sighted(0.32f, 32), TimedSighting{0.52f}};
  all[1].seen.camera_shift = {5, 0};
  const std::vector<Sighting> frames = at_even_steps(all, 10, 6);
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(frames[i].marks[0].pixel.x, 10 * i, 1e-4);
  EXPECT_EQ(frames[4].marks[0].pixel.x, 32);
  EXPECT_EQ(frames[5].confidence, 0);
  EXPECT_NEAR(frames[2].camera_shift.x, 2, 1e-4);
  EXPECT_NEAR(frames[3].camera_shift.x, 1, 1e-4);
}

constexpr int rate = 2000;

std::vector<float> noise(unsigned seed, int count) {
  std::mt19937 chance(seed);
  std::vector<float> sound(count);
  for (float& sample : sound) sample = static_cast<float>(chance() % 2001) / 1000 - 1;
  return sound;
}

TEST(SoundMatch, FindsTheLagThroughEchoAndNoise) {
  const std::vector<float> room = noise(1, 4 * rate);
  const std::span first(room.data(), 3 * rate);
  std::vector<float> other = noise(2, 2 * rate);
  for (int i = 0; i < 2 * rate; ++i) other[i] += -0.5f * room[i + 2700] + 0.3f * room[i + 2640];
  EXPECT_EQ(match_sounds(first, other, rate), 1.35f);
  EXPECT_EQ(match_sounds(other, first, rate), -1.35f);
}

TEST(SoundMatch, FindsNoneInSilenceALoopOrUnrelatedSounds) {
  const std::vector<float> silence(rate), bar = noise(1, rate / 2);
  std::vector<float> loop;
  for (int i = 0; i < 8; ++i) loop.insert(loop.end(), bar.begin(), bar.end());
  EXPECT_EQ(match_sounds(silence, loop, rate), std::nullopt);
  EXPECT_EQ(match_sounds(loop, std::span(loop).subspan(300, rate), rate), std::nullopt);
  EXPECT_EQ(match_sounds(noise(2, rate), noise(3, rate), rate), std::nullopt);
  EXPECT_EQ(match_sounds({}, loop, rate), std::nullopt);
}

}  // namespace
}  // namespace ossa::mocap
