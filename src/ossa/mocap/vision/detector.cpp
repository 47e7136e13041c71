#include "ossa/mocap/vision/detector.h"

#include "ossa/mocap/vision/body.h"

namespace ossa::mocap {
namespace {

constexpr int input_size = 224;
/// Low, as the body model has the last word.
constexpr float least_score = 0.3f;

/// One anchor's answer, in the crop's pixels.
struct Box {
  float score = 0;
  Vec2 head{0}, size{0}, hips{0}, above{0};
};

float overlap(const Box& a, const Box& b) {
  const Vec2 shared = max(min(a.head + a.size / 2.0f, b.head + b.size / 2.0f) -
                              max(a.head - a.size / 2.0f, b.head - b.size / 2.0f),
                          0.0f);
  const float area = shared.x * shared.y;
  return area / (a.size.x * a.size.y + b.size.x * b.size.y - area);
}

std::vector<Box> boxes_of(const Network& detector) {
  std::vector<Box> boxes;
  int anchor = 0;
  for (const auto& [grid, copies] : {std::pair{28, 2}, {14, 2}, {7, 6}}) {
    for (int i = 0; i < grid * grid * copies; ++i, ++anchor) {
      const float score = sigmoid(detector.output(1)[anchor]);
      const auto raw = detector.output(0).subspan(12 * anchor, 8);
      if (score < least_score || raw[2] <= 0 || raw[3] <= 0) continue;
      const int column = i / copies % grid, row = i / copies / grid;
      const Vec2 cell = (Vec2(column, row) + 0.5f) * (static_cast<float>(input_size) / grid);
      boxes.push_back({score, cell + Vec2(raw[0], raw[1]), Vec2(raw[2], raw[3]),
                       cell + Vec2(raw[4], raw[5]), cell + Vec2(raw[6], raw[7])});
    }
  }
  return boxes;
}

/// Removes the best box and those that overlap it, and returns their mean.
Box take_best(std::vector<Box>& boxes) {
  const Box best = *std::ranges::max_element(boxes, {}, &Box::score);
  Box sum;
  std::erase_if(boxes, [&](const Box& box) {
    if (box.score != best.score && overlap(box, best) <= 0.3f) return false;
    sum = {sum.score + box.score, sum.head + box.head * box.score, sum.size + box.size * box.score,
           sum.hips + box.hips * box.score, sum.above + box.above * box.score};
    return true;
  });
  return {best.score, sum.head / sum.score, sum.size / sum.score, sum.hips / sum.score,
          sum.above / sum.score};
}

}  // namespace

std::vector<Region> tiles_of(Vec2 picture_size, int depth, float angle) {
  const float longer = std::max(picture_size.x, picture_size.y);
  const float shorter = std::min(picture_size.x, picture_size.y);
  if (depth == 0) return {{picture_size / 2.0f, longer, angle}};
  // A nearly square picture has no use for tiles of its shorter side.
  const float side = std::clamp(shorter, longer / 4, longer * 0.7f) / (1 << (depth - 1));
  const Vec2 room = max(picture_size - side, 0.0f);
  const glm::ivec2 steps = ceil(room / (0.65f * side));
  const auto centre = [&](int axis, int step) {
    return steps[axis] == 0 ? picture_size[axis] / 2 : side / 2 + room[axis] * step / steps[axis];
  };
  std::vector<Region> tiles;
  for (int row = 0; row <= steps.y; ++row) {
    for (int column = 0; column <= steps.x; ++column)
      tiles.push_back({{centre(0, column), centre(1, row)}, side, angle});
  }
  return tiles;
}

std::vector<Detection> detect_people(Network& detector, const Picture& picture,
                                     std::span<const Region> tiles) {
  std::vector<Detection> found;
  for (const Region& tile : tiles) {
    crop(picture, tile, input_size, {.black_outside = true, .black = -1}, detector.input());
    detector.run();
    for (std::vector<Box> boxes = boxes_of(detector); !boxes.empty();) {
      const Box box = take_best(boxes);
      found.push_back(
          {box.score, tile.place(box.head, input_size), box.size.x * tile.side / input_size,
           body_region(tile.place(box.hips, input_size), tile.place(box.above, input_size))});
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Detection::score);
  return found;
}

}  // namespace ossa::mocap
