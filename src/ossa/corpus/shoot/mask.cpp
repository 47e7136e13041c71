#include "ossa/corpus/shoot/mask.h"

#include <utility>

namespace ossa::corpus {
namespace {

/// COCO's text for run lengths. From the fourth, each is given as a change from the last but one,
/// five bits to a character, lowest first and in two's complement.
std::string pack_runs(const std::vector<std::int64_t>& runs) {
  constexpr int sign_bit = 0x10;
  constexpr int more_bit = 0x20;
  std::string text;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::int64_t rest = runs[i] - (i > 2 ? runs[i - 2] : 0);
    for (bool more = true; more;) {
      const int bits = rest & 0x1f;
      rest >>= 5;
      more = rest != ((bits & sign_bit) != 0 ? -1 : 0);
      text += static_cast<char>('0' + (more ? bits | more_bit : bits));
    }
  }
  return text;
}

}  // namespace

MaskOutline outline_of(const Raster<std::uint8_t>& mask, int value) {
  MaskOutline outline;
  Bounds bounds;
  // Down each column in turn, outside and inside by turns.
  std::vector<std::int64_t> runs;
  std::int64_t run = 0;
  bool inside = false;
  for (int x = 0; x < mask.size.width; ++x) {
    for (int y = 0; y < mask.size.height; ++y, ++run) {
      if ((mask.at(x, y) == value) != inside) {
        runs.push_back(std::exchange(run, 0));
        inside = !inside;
      }
      if (!inside) continue;
      bounds.add(Vec3(x, y, 0));
      ++outline.area_px;
    }
  }
  runs.push_back(run);
  if (!bounds.empty()) outline.box = {Vec2(bounds.min), Vec2(bounds.size()) + 1.0f};
  outline.rle = pack_runs(runs);
  return outline;
}

}  // namespace ossa::corpus
