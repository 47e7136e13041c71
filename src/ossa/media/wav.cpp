#include "ossa/media/wav.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "ossa/base/bytes.h"
#include "ossa/base/error.h"

namespace ossa {
namespace {

constexpr std::size_t file_header_bytes = 12, chunk_header_bytes = 8;
constexpr std::uint32_t lowest_rate_hz = 1000, highest_rate_hz = 768'000;
/// Floats may pass full scale. Beyond this they are damage, and would overflow sums of squares.
constexpr double loudest = 1e6;
constexpr std::string_view remedy = "convert it with `ffmpeg -i FILE speech.wav`";

/// The numbers are those of the `fmt ` chunk.
enum class Coding : std::uint16_t { integer = 1, real = 3, a_law = 6, mu_law = 7 };
constexpr std::uint16_t extensible_tag = 0xFFFE;

struct Layout {
  Coding coding = Coding::integer;
  int channels = 0;
  int rate_hz = 0;
  int width = 0;  ///< Bytes that one sample takes. Its bits fill them from the top.
  std::endian order = std::endian::little;
};

bool is_readable(std::uint16_t tag, int width) {
  const auto is = [&](Coding coding) { return tag == static_cast<std::uint16_t>(coding); };
  if (is(Coding::integer)) return width <= 4;
  if (is(Coding::real)) return width == 4 || width == 8;
  return (is(Coding::a_law) || is(Coding::mu_law)) && width == 1;
}

Layout read_layout(std::string_view chunk, std::endian order) {
  constexpr std::size_t plain_bytes = 16, sub_format_at = 24;
  const auto word = [&](std::size_t at) { return load_number<std::uint16_t>(&chunk[at], order); };
  const bool is_extensible = chunk.size() >= plain_bytes && word(0) == extensible_tag;
  if (chunk.size() < (is_extensible ? sub_format_at + 2 : plain_bytes)) {
    fail("its fmt chunk is cut short, at {} bytes; export the sound again", chunk.size());
  }
  const std::uint16_t tag = word(is_extensible ? sub_format_at : 0);
  const int channels = word(2), frame_bytes = word(12), bits = word(14);
  const auto rate_hz = load_number<std::uint32_t>(&chunk[4], order);
  if (channels == 0) fail("its fmt chunk gives no channels; export the sound again");
  if (rate_hz < lowest_rate_hz || rate_hz > highest_rate_hz) {
    fail("its rate is {} Hz, and must be from {} to {}", rate_hz, lowest_rate_hz, highest_rate_hz);
  }
  const int width = std::max((bits + 7) / 8, frame_bytes / channels);
  if (bits < 8 || !is_readable(tag, width)) {
    fail("its samples are in format 0x{:04X} with {} bits, which is not plain PCM; {}", tag, bits,
         remedy);
  }
  return {static_cast<Coding>(tag), channels, static_cast<int>(rate_hz), width, order};
}

/// ITU-T G.711 stores a sign, three bits of exponent and four of mantissa.
double expand(Coding coding, unsigned byte) {
  const unsigned code = byte ^ (coding == Coding::a_law ? 0xD5U : 0xFFU);
  const unsigned exponent = (code >> 4) & 7, mantissa = code & 15;
  const unsigned size = coding == Coding::mu_law ? ((8 * mantissa + 132) << exponent) - 132
                        : exponent == 0          ? 16 * mantissa + 8
                                                 : (16 * mantissa + 264) << (exponent - 1);
  return (code >= 128 ? -1.0 : 1.0) * size / 32768;
}

double read_sample(const char* bytes, const Layout& layout) {
  if (layout.coding == Coding::real) {
    return layout.width == 4 ? load_number<float>(bytes, layout.order)
                             : load_number<double>(bytes, layout.order);
  }
  const auto byte = [&](int i) -> std::uint32_t { return static_cast<std::uint8_t>(bytes[i]); };
  if (layout.coding != Coding::integer) return expand(layout.coding, byte(0));
  if (layout.width == 1) return (byte(0) - 128.0) / 128;  // the only width without a sign
  std::uint32_t bits = 0;
  for (int i = 0; i < layout.width; ++i) {
    bits |= byte(layout.order == std::endian::big ? i : layout.width - 1 - i) << (24 - 8 * i);
  }
  return static_cast<std::int32_t>(bits) / 0x1p31;
}

Sound read_samples(std::string_view data, const Layout& layout) {
  Sound sound{layout.rate_hz, layout.channels};
  sound.samples.resize(data.size() / layout.width / layout.channels * layout.channels);
  for (std::size_t i = 0; i < sound.samples.size(); ++i) {
    const double value = read_sample(&data[i * layout.width], layout);
    if (!(std::abs(value) <= loudest)) {
      fail("the sample at {:.3f} s is {:g}, where full scale is 1; export the sound again",
           static_cast<double>(i) / layout.channels / layout.rate_hz, value);
    }
    sound.samples[i] = static_cast<float>(value);
  }
  return sound;
}

}  // namespace

Sound decode_wav(std::string_view bytes) {
  const std::string_view magic = bytes.substr(0, 4);
  if (bytes.size() < file_header_bytes || bytes.substr(8, 4) != "WAVE" ||
      (magic != "RIFF" && magic != "RIFX" && magic != "RF64")) {
    fail("it is not a WAV file; {}", remedy);
  }
  const std::endian order = magic == "RIFX" ? std::endian::big : std::endian::little;
  std::optional<Layout> layout;
  std::optional<std::string_view> data;
  std::size_t long_size = std::string_view::npos;
  bytes.remove_prefix(file_header_bytes);
  while (bytes.size() >= chunk_header_bytes && !(layout && data)) {
    const std::string_view name = bytes.substr(0, 4);
    std::size_t size = load_number<std::uint32_t>(&bytes[4], order);
    // Either is what a writer leaves where it cannot go back, or the length needs 64 bits.
    if (name == "data" && (size == 0 || size == UINT32_MAX)) size = long_size;
    const std::string_view chunk = bytes.substr(chunk_header_bytes, size);
    if (name == "fmt ") layout = read_layout(chunk, order);
    if (name == "data") data = chunk;
    if (name == "ds64" && chunk.size() >= 16) long_size = load_number<std::uint64_t>(&chunk[8]);
    bytes.remove_prefix(
        std::min(bytes.size(), chunk_header_bytes + chunk.size() + chunk.size() % 2));
  }
  if (!layout) fail("it has no fmt chunk; export the sound again");
  if (!data) fail("it has no data chunk; export the sound again");
  return read_samples(*data, *layout);
}

Sound read_wav(const Path& path) {
  return with_context(to_string(path), [&] { return decode_wav(read_file(path)); });
}

std::string encode_wav(const Sound& sound) {
  constexpr std::uint32_t width = 2, header_bytes = 36;
  if (sound.samples.size() > (UINT32_MAX - header_bytes) / width) {
    fail("{:.0f} s of sound is more than a WAV file holds", sound.duration_s());
  }
  const auto data_bytes = static_cast<std::uint32_t>(width * sound.samples.size());
  std::string bytes = "RIFF";
  append_number<std::uint32_t>(bytes, header_bytes + data_bytes);
  bytes += "WAVEfmt ";
  append_number<std::uint32_t>(bytes, 16);
  append_number(bytes, static_cast<std::uint16_t>(Coding::integer));
  append_number<std::uint16_t>(bytes, sound.channels);
  append_number<std::uint32_t>(bytes, sound.rate_hz);
  append_number<std::uint32_t>(bytes, sound.rate_hz * sound.channels * width);
  append_number<std::uint16_t>(bytes, sound.channels * width);
  append_number<std::uint16_t>(bytes, 8 * width);
  bytes += "data";
  append_number(bytes, data_bytes);
  for (const float sample : sound.samples) {
    const long level = std::lround(std::clamp(sample * 32768, -32768.0f, 32767.0f));
    append_number(bytes, static_cast<std::int16_t>(level));
  }
  return bytes;
}

}  // namespace ossa
