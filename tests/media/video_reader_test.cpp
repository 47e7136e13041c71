#include "ossa/media/video_reader.h"

#include <sstream>

#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "support/expect.h"

namespace ossa {
namespace {

using testing::AllOf;
using testing::ElementsAre;

/// One second in which the red of picture N is 8 N, and only the top left quarter is green.
constexpr const char* counter =
    "-f lavfi -i color=s=64x32:r=30:d=1,format=gbrp,geq=r=8*N:g=255*lt(X\\,32)*lt(Y\\,16):b=0";

class Videos : public testing::Test {
 protected:
  Path ffmpeg(const std::string& options, std::string_view name) const {
    std::istringstream in("-nostdin -loglevel error " + options);
    std::vector<std::string> words{std::istream_iterator<std::string>(in), {}};
    words.push_back(to_string(folder / name));
    const ProcessResult result = run_process("ffmpeg", words);
    EXPECT_TRUE(result.succeeded()) << result.errors;
    return folder / name;
  }

  Path count_to(std::string_view name, const std::string& options = "") const {
    return ffmpeg(fmt::format("{} {} -crf 1", counter, options), name);
  }

  static std::vector<int> numbers_in(const Path& path, const VideoReading& reading = {}) {
    VideoReader reader(path, reading);
    std::vector<int> numbers;
    for (Bitmap frame; reader.read(frame);) numbers.push_back((frame.pixels.back()[0] + 4) / 8);
    return numbers;
  }

  static Bitmap first_of(const Path& path, const VideoReading& reading = {}) {
    Bitmap frame;
    EXPECT_TRUE(VideoReader(path, reading).read(frame));
    return frame;
  }

  static std::string refusal_of(const Path& path, const VideoReading& reading = {}) {
    return error_of([&] { numbers_in(path, reading); });
  }

  TemporaryFolder folder;
};

TEST_F(Videos, GivesEveryPictureOrThoseOfAnotherRateAndATrim) {
  const Path path = count_to("-a b:c.mp4");
  const VideoInfo info = probe_video(path);
  EXPECT_EQ(info.size, (PixelSize{64, 32}));
  EXPECT_NEAR(info.duration_s, 1, 0.01);
  EXPECT_FALSE(info.has_sound || info.is_hdr);

  std::vector<int> all(30);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_EQ(numbers_in(path), all);
  EXPECT_THAT(numbers_in(path, {5}), ElementsAre(0, 6, 12, 18, 24));
  EXPECT_THAT(numbers_in(path, {10, TimeRange{0.5f, 0.8f}}), ElementsAre(15, 18, 21));
  EXPECT_THAT(numbers_in(path, {90, TimeRange{0.9f, 5}}),
              ElementsAre(27, 27, 28, 28, 28, 29, 29, 29, 29));
  EXPECT_THAT(refusal_of(path, {30, TimeRange{2, 3}}), HasSubstr("leaves nothing"));
}

TEST_F(Videos, KeepsTimeWhereTheRateVaries) {
  const std::vector<int> numbers =
      numbers_in(count_to("a.mkv", "-vf select=not(between(n\\,5\\,20)*mod(n\\,3)) -fps_mode vfr"));
  ASSERT_EQ(numbers.size(), 30);
  for (int i = 0; i < 30; ++i) EXPECT_NEAR(numbers[i], i, i < 5 || i > 20 ? 0 : 1) << i;
}

TEST_F(Videos, TurnsPicturesAsTheirMetadataSays) {
  const Path plain = count_to("a.mp4");
  // The angle is anticlockwise, so the green corner goes down, across and up.
  for (const auto& [degrees, size, x, y] : {std::tuple{90, PixelSize{32, 64}, 4, 60},
                                            {180, {64, 32}, 60, 28},
                                            {270, {32, 64}, 28, 4}}) {
    const Path path =
        ffmpeg(fmt::format("-y -display_rotation {} -i {} -c copy", degrees, to_string(plain)),
               "turned.mov");
    const Bitmap frame = first_of(path);
    ASSERT_EQ(frame.size, size);
    EXPECT_GT(frame.at(x, y)[1], 200) << degrees;
    EXPECT_LT(frame.at(4, 4)[1], 50) << degrees;
  }
}

TEST_F(Videos, MakesPixelsSquareAndScalesDown) {
  const Path path = count_to("a.mp4", "-vf setsar=2");
  EXPECT_EQ(first_of(path).size, (PixelSize{128, 32}));
  EXPECT_EQ(first_of(path, {.max_side = 64}).size, (PixelSize{64, 16}));
}

TEST_F(Videos, ToneMapsTenBitHevc) {
  // 38% of the signal is a grey card, and 58% or 75% is paper white.
  for (const auto& [curve, white] : {std::pair{"smpte2084", 572}, {"arib-std-b67", 721}}) {
    const Path path =
        ffmpeg(fmt::format("-y -f lavfi -i color=s=64x64:d=0.1,format=yuv420p10le,"
                           "geq=if(lt(X\\,32)\\,397\\,{}):512:512,"
                           "setparams=color_primaries=bt2020:colorspace=bt2020nc:color_trc={} "
                           "-c:v libx265 -crf 1",
                           white, curve),
               "a.mov");
    EXPECT_TRUE(probe_video(path).is_hdr);
    const Bitmap frame = first_of(path);
    EXPECT_NEAR(frame.at(8, 8)[1], 100, 4) << curve;
    EXPECT_NEAR(frame.at(56, 8)[1], 231, 4) << curve;
  }
}

TEST_F(Videos, CountsTimeAndSoundFromTheFirstPicture) {
  const Path path = ffmpeg(fmt::format("-itsoffset 0.5 {} -f lavfi -i aevalsrc=gte(t\\,0.75):d=1.5 "
                                       "-fps_mode passthrough -c:a pcm_s16le -crf 1",
                                       counter),
                           "a.mkv");
  EXPECT_THAT(numbers_in(path, {10, TimeRange{0.2f, 0.4f}}), ElementsAre(6, 9));
  const std::vector<float> sound = read_sound(path, 1000, 10);
  const auto loud = std::ranges::find_if(sound, [](float sample) { return sample > 0.5f; });
  EXPECT_NEAR(loud - sound.begin(), 250, 3);
}

TEST_F(Videos, SaysWhyAFileIsNoVideo) {
  EXPECT_THAT(refusal_of(folder / "a.mp4"), HasSubstr("a.mp4: no such file"));
  write_file(folder / "a.mp4", "");
  EXPECT_THAT(refusal_of(folder / "a.mp4"), HasSubstr("is empty"));
  write_file(folder / "a.mp4", std::string(3000, 'x'));
  EXPECT_THAT(refusal_of(folder / "a.mp4"), HasSubstr("is corrupt or is no video"));
  EXPECT_THAT(refusal_of(ffmpeg("-f lavfi -i sine=d=0.1", "b.mp4")),
              HasSubstr("has no picture, only sound"));
  EXPECT_THAT(refusal_of(ffmpeg("-f lavfi -i color -frames:v 1", "c.png")),
              HasSubstr("is a still picture"));
}

TEST_F(Videos, SaysWhereAVideoBreaksOff) {
  const Path path =
      ffmpeg("-f lavfi -i testsrc=s=64x64:r=30:d=2 -g 1 -movflags faststart", "a.mp4");
  const std::string whole = read_file(path);
  write_file(path, whole.substr(0, whole.size() / 2));
  EXPECT_THAT(refusal_of(path),
              AllOf(HasSubstr("a.mp4: is corrupt"), HasSubstr("off after 1.0 s")));
  EXPECT_EQ(numbers_in(path, {30, TimeRange{0, 0.5f}}).size(), 15);
}

}  // namespace
}  // namespace ossa
