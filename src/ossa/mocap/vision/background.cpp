#include "ossa/mocap/vision/background.h"

#include <optional>

namespace ossa::mocap {
namespace {

constexpr int grid = 9;
constexpr int reach = 5;  ///< From a patch's centre to its edge.
constexpr int patch_area = (2 * reach + 1) * (2 * reach + 1);

float brightness(const Bitmap& bitmap, int x, int y) {
  const Pixel pixel =
      bitmap.at(std::clamp(x, 0, bitmap.size.width - 1), std::clamp(y, 0, bitmap.size.height - 1));
  return pixel[0] + 2 * pixel[1] + pixel[2];
}

float brightness(const Bitmap& bitmap, Vec2 at) {
  const glm::ivec2 cell = floor(at);
  const Vec2 share = at - Vec2(cell);
  const auto row = [&](int y) {
    return glm::mix(brightness(bitmap, cell.x, y), brightness(bitmap, cell.x + 1, y), share.x);
  };
  return glm::mix(row(cell.y), row(cell.y + 1), share.y);
}

/// Improves a guess at one patch's shift. None if the patch is blank or a plain edge.
std::optional<Vec2> align(const Bitmap& before, const Bitmap& after, glm::ivec2 centre,
                          Vec2 shift) {
  struct Sample {
    Vec2 at, slope;
    float value;
  };
  std::array<Sample, patch_area> samples;
  Vec2 mean_slope(0);
  auto sample = samples.begin();
  for (int y = centre.y - reach; y <= centre.y + reach; ++y) {
    for (int x = centre.x - reach; x <= centre.x + reach; ++x) {
      const Vec2 slope(brightness(before, x + 1, y) - brightness(before, x - 1, y),
                       brightness(before, x, y + 1) - brightness(before, x, y - 1));
      *sample++ = {Vec2(x, y), slope / 2.0f, brightness(before, x, y)};
      mean_slope += slope / (2.0f * patch_area);
    }
  }
  // Without their mean, the slopes take no notice of a change of exposure.
  glm::mat2 structure(0);
  for (Sample& each : samples) {
    each.slope -= mean_slope;
    structure += outerProduct(each.slope, each.slope);
  }
  constexpr float least_slope = 3;  // In the weaker direction.
  const float trace = structure[0][0] + structure[1][1];
  if (determinant(structure) <= trace * patch_area * square(least_slope)) return std::nullopt;
  for (int pass = 0; pass < 5; ++pass) {
    Vec2 pull(0);
    for (const Sample& each : samples)
      pull += each.slope * (each.value - brightness(after, each.at + shift));
    const Vec2 step = clamp(inverse(structure) * pull, -2.0f, 2.0f);
    shift += step;
    if (length(step) < 0.02f) break;
  }
  return shift;
}

}  // namespace

Vec2 background_shift(const Picture& before, const Picture& after, const Region& performer) {
  const int coarsest = before.levels.size() - 1, finest = std::max(coarsest - 3, 0);
  std::array<std::vector<float>, 2> shifts;
  for (int row = 0; row < grid; ++row) {
    for (int column = 0; column < grid; ++column) {
      const Vec2 centre = before.size() * (Vec2(column, row) + 0.5f) / static_cast<float>(grid);
      const Vec2 on_body = abs(turned(centre - performer.centre, -performer.angle));
      if (on_body.x < 0.25f * performer.side && on_body.y < 0.45f * performer.side) continue;
      Vec2 shift(0);
      std::optional<Vec2> found;
      for (int level = coarsest; level >= finest; --level) {
        const float scale = 1 << level;
        found = align(before.levels[level], after.levels[level], centre / scale, shift / scale);
        if (found) shift = *found * scale;
      }
      if (!found) continue;
      for (const int axis : {0, 1}) shifts[axis].push_back(shift[axis]);
    }
  }
  if (shifts[0].size() < 5) return Vec2(0);
  Vec2 median;
  for (const int axis : {0, 1}) {
    const auto middle = shifts[axis].begin() + shifts[axis].size() / 2;
    std::ranges::nth_element(shifts[axis], middle);
    median[axis] = *middle;
  }
  return median;
}

}  // namespace ossa::mocap
