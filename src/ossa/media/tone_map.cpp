#include "ossa/media/tone_map.h"

namespace ossa {
namespace {

constexpr float paper_white_nits = 203;
constexpr float brightest = 8;  ///< In paper whites; anything above is plain white.
constexpr int steps_per_white = 2048;

float pq_nits(float signal) {
  const float power = std::pow(signal, 1 / 78.84375f);
  const float ratio = std::max(power - 0.8359375f, 0.0f) / (18.8515625f - 18.6875f * power);
  return 10000 * std::pow(ratio, 1 / 0.1593017578f);
}

/// On a screen of 1000 cd/m², with its gamma applied to each channel alone.
float hlg_nits(float signal) {
  const float scene = signal <= 0.5f
                          ? square(signal) / 3
                          : (std::exp((signal - 0.55991073f) / 0.17883277f) + 0.28466892f) / 12;
  return 1000 * std::pow(scene, 1.2f);
}

/// The sRGB byte of each step of light: straight up to a knee, and then easing towards white.
std::vector<std::uint8_t> screen_table() {
  constexpr float knee = 0.6f;
  std::vector<std::uint8_t> table(static_cast<int>(brightest * steps_per_white) + 1);
  for (std::size_t i = 0; i < table.size(); ++i) {
    const float light = static_cast<float>(i) / steps_per_white;
    const float over = std::max(light - knee, 0.0f) / (1 - knee);
    table[i] = to_srgb(Vec4(std::min(light, knee) + (1 - knee) * over / (1 + over)))[0];
  }
  return table;
}

}  // namespace

void tone_map(Bitmap& picture, Transfer transfer) {
  if (transfer == Transfer::standard) return;
  static const std::vector<std::uint8_t> screen = screen_table();
  // What each byte of each BT.2020 channel adds to BT.709's three, in steps.
  constexpr std::array<Vec3, 3> primaries{{{1.6605f, -0.1246f, -0.0182f},
                                           {-0.5876f, 1.1329f, -0.1006f},
                                           {-0.0728f, -0.0083f, 1.1187f}}};
  std::array<std::array<glm::ivec3, 256>, 3> shares;
  for (int value = 0; value < 256; ++value) {
    const float nits = (transfer == Transfer::pq ? pq_nits : hlg_nits)(value / 255.0f);
    for (int c = 0; c < 3; ++c)
      shares[c][value] = round(primaries[c] * (nits / paper_white_nits * steps_per_white));
  }
  const std::uint8_t* bytes = screen.data();
  const int last = screen.size() - 1;
  for (Pixel& pixel : picture.pixels) {
    const glm::ivec3 light = shares[0][pixel[0]] + shares[1][pixel[1]] + shares[2][pixel[2]];
    pixel = {bytes[std::clamp(light.x, 0, last)], bytes[std::clamp(light.y, 0, last)],
             bytes[std::clamp(light.z, 0, last)], 255};
  }
}

}  // namespace ossa
