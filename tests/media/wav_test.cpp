#include "ossa/media/wav.h"

#include "ossa/base/bytes.h"
#include "support/expect.h"

namespace ossa {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

struct Header {
  int tag = 1;
  int bits = 16;
  int channels = 1;
  int rate_hz = 8000;
  bool is_extensible = false;
  std::endian order = std::endian::little;
};

std::string wav_file(const Header& header, const std::string& data) {
  const auto chunk = [&](std::string name, const std::string& body) {
    append_number<std::uint32_t>(name, body.size(), header.order);
    return name + body + std::string(body.size() % 2, '\0');
  };
  std::string format;
  const auto word = [&](int value) { append_number<std::uint16_t>(format, value, header.order); };
  word(header.is_extensible ? 0xFFFE : header.tag);
  word(header.channels);
  append_number<std::uint32_t>(format, header.rate_hz, header.order);
  append_number<std::uint32_t>(format, 0);
  word(header.channels * header.bits / 8);
  word(header.bits);
  if (header.is_extensible) {
    for (const int value : {22, header.bits, 0, 0, header.tag, 0, 0, 0, 0, 0, 0, 0}) word(value);
  }
  return chunk(header.order == std::endian::big ? "RIFX" : "RIFF",
               "WAVE" + chunk("LIST", "odd") + chunk("fmt ", format) + chunk("data", data));
}

std::vector<float> samples(const Header& header, const std::string& data) {
  return decode_wav(wav_file(header, data)).samples;
}

TEST(Wav, ReadsEveryKindOfSample) {
  const auto half_then_bottom = ElementsAre(0.5f, -1);
  EXPECT_THAT(samples({.bits = 8}, "\xC0\0"s), half_then_bottom);
  EXPECT_THAT(samples({}, "\0\x40\0\x80"s), half_then_bottom);
  EXPECT_THAT(samples({.order = std::endian::big}, "\x40\0\x80\0"s), half_then_bottom);
  EXPECT_THAT(samples({.bits = 24, .channels = 2, .is_extensible = true}, "\0\0\x40\0\0\x80"s),
              half_then_bottom);
  EXPECT_THAT(samples({.bits = 32}, "\0\0\0\x40\0\0\0\x80"s), half_then_bottom);
  EXPECT_THAT(samples({.tag = 3, .bits = 32}, "\0\0\0\x3F\0\0\x80\xBF"s), half_then_bottom);
  EXPECT_THAT(samples({.tag = 3, .bits = 64}, "\0\0\0\0\0\0\xE0\x3F"s), ElementsAre(0.5f));
  EXPECT_THAT(samples({.tag = 6, .bits = 8}, "\xD5\x2A"s), ElementsAre(8 / 32768.0f, -0.984375f));
  EXPECT_THAT(samples({.tag = 7, .bits = 8}, "\xFF\x80"s), ElementsAre(0, 32124 / 32768.0f));
}

TEST(Wav, KeepsWhatItWritesAndWhatACutFileHolds) {
  const Sound sound{22050, 2, {0, 0.25f, -0.5f, 7}};
  const std::string bytes = encode_wav(sound);
  const Sound again = decode_wav(bytes);
  EXPECT_EQ(again.rate_hz, 22050);
  EXPECT_THAT(again.samples, ElementsAre(0, 0.25f, -0.5f, 32767 / 32768.0f));
  EXPECT_EQ(decode_wav(bytes.substr(0, bytes.size() - 1)).frames(), 1);
  for (std::size_t size = 0; size < 44; ++size) {
    EXPECT_THROW(decode_wav(bytes.substr(0, size)), Error) << size;
  }
}

TEST(Wav, SaysWhatIsWrong) {
  const auto refusal = [](const Header& header, const std::string& data = "") {
    return error_of([&] { samples(header, data); });
  };
  EXPECT_THAT(error_of([] { decode_wav("ID3 and then some music"); }), HasSubstr("not a WAV"));
  EXPECT_THAT(refusal({.tag = 0x55}), HasSubstr("format 0x0055"));
  EXPECT_THAT(refusal({.bits = 0}), HasSubstr("0 bits"));
  EXPECT_THAT(refusal({.channels = 0}), HasSubstr("no channels"));
  EXPECT_THAT(refusal({.rate_hz = 1}), HasSubstr("1 Hz"));
  EXPECT_THAT(refusal({.tag = 3, .bits = 32}, "\0\0\xC0\x7F"s), HasSubstr("0.000 s is nan"));
  EXPECT_THAT(error_of([] { read_wav("absent.wav"); }), HasSubstr("absent.wav: "));
}

TEST(Wav, ResamplesWithoutAliasing) {
  const auto tone = [](int i, float hz, int rate_hz) {
    return std::sin(2 * pi * hz * i / rate_hz);
  };
  Sound sound{44100, 2};
  for (int i = 0; i < 4410; ++i) {
    sound.samples.insert(sound.samples.end(), {tone(i, 1000, 44100), tone(i, 6000, 44100)});
  }
  for (const int rate_hz : {8000, 48000}) {
    const Sound mono = to_mono(sound, rate_hz);
    ASSERT_EQ(mono.frames(), rate_hz / 10);
    for (int i = 100; i < 700; ++i) {
      const float high = rate_hz > 12000 ? tone(i, 6000, rate_hz) : 0;
      ASSERT_NEAR(mono.samples[i], (tone(i, 1000, rate_hz) + high) / 2, 2e-3f);
    }
  }
}

}  // namespace
}  // namespace ossa
