#include "ossa/perform/scene/mime.h"

#include "ossa/base/math.h"
#include "ossa/base/text.h"

namespace ossa::perform {
namespace {

/// One shape for each letter. Consonants leave the mouth a little open, and stops close it.
std::vector<MouthShape> shapes_of(std::string_view text) {
  constexpr std::string_view vowels = "aiueo", closed = "bmp.,;:!?";  // In the order of Vowel.
  std::vector<MouthShape> shapes;
  for (const char letter : lower_case(text)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0xc0) continue;  // Opens a UTF-8 sequence; the bytes after it say more.
    MouthShape& shape = shapes.emplace_back();
    if (const std::size_t vowel = byte >= 0x80 ? byte % vowel_count : vowels.find(letter);
        vowel != std::string_view::npos) {
      shape[vowel] = 1;
    } else if (closed.find(letter) == std::string_view::npos) {
      shape[static_cast<int>(Vowel::ih)] = 0.25f;
    }
  }
  return shapes;
}

}  // namespace

float speaking_time_s(std::string_view text) {
  constexpr float letters_per_s = 14, shortest_s = 0.8f;
  return std::max(shapes_of(text).size() / letters_per_s, shortest_s);
}

LipTrack mime_text(std::string_view text, float duration_s) {
  std::vector<MouthShape> shapes = shapes_of(text);
  shapes.insert(shapes.begin(), MouthShape{});
  shapes.resize(shapes.size() + 2);
  LipTrack track;
  track.frames.resize(std::ceil(duration_s * LipTrack::frames_per_s) + 1);
  for (std::size_t f = 0; f < track.frames.size(); ++f) {
    const float at = f * (shapes.size() - 2.0f) / std::max<std::size_t>(track.frames.size() - 1, 1);
    const std::size_t letter = std::min<std::size_t>(at, shapes.size() - 2);
    for (int v = 0; v < vowel_count; ++v) {
      track.frames[f][v] =
          std::lerp(shapes[letter][v], shapes[letter + 1][v], ease(0, 1, at - letter));
    }
  }
  return track;
}

}  // namespace ossa::perform
