#include "ossa/mocap/solve/footage.h"
#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {
namespace {

/// One way in which an estimator goes wrong: it swaps the landmarks from `first` to `last`.
struct Swap {
  Mark first, last;
  bool turned_round = false;  ///< It took the back for the front, so depth is mirrored too.
};

constexpr std::array<Swap, 8> swaps{{{Mark::nose, Mark::nose},
                                     {Mark::left_knee, Mark::right_toe},
                                     {Mark::left_hip, Mark::right_toe},
                                     {Mark::left_ankle, Mark::right_toe},
                                     {Mark::left_elbow, Mark::right_thumb},
                                     {Mark::left_shoulder, Mark::right_thumb},
                                     {Mark::nose, Mark::right_toe},
                                     {Mark::nose, Mark::right_toe, true}}};
constexpr int swap_count = static_cast<int>(swaps.size());

// Costs are in lengths of the trunk that landmarks move.
constexpr float cost_of_change = 0.35f;
constexpr float cost_per_swapped_s = 1.0f;
constexpr float longest_move = 1.0f;

Landmark relabelled(const Sighting& seen, const Swap& swap, Mark mark) {
  Landmark it = seen[mark >= swap.first && mark <= swap.last ? opposite(mark) : mark];
  if (swap.turned_round) it.point.z = -it.point.z;
  return it;
}

/// The usual length of the trunk in pixels and in metres; infinite for what the view lacks.
Vec2 trunk_length(const Footage& footage) {
  std::vector<float> pixels, metres;
  for (const Sighting& seen : footage.frames) {
    const Landmark &top = seen[Mark::left_shoulder], &hip = seen[Mark::left_hip];
    const Landmark& low = hip.confidence > 0 ? hip : seen[Mark::right_shoulder];
    if (top.confidence * low.confidence == 0) continue;
    pixels.push_back(distance(top.pixel, low.pixel));
    metres.push_back(distance(top.point, low.point));
  }
  const auto usual = [](const std::vector<float>& lengths) {
    const float length = percentile(lengths, 0.6f);
    return length > 0 ? length : infinity;
  };
  return {usual(pixels), usual(metres)};
}

/// The best labelling so far that ends in one swap.
struct Path {
  float cost = 0;
  std::array<Landmark, limb_marks.size()> last;  ///< Each landmark as it was last seen.
  std::array<Vec2, limb_marks.size()> drift;     ///< Its recent pixels a frame.
};

float movement(const Path& path, const Sighting& seen, const Swap& swap, Vec2 trunk) {
  float sum = 0;
  for (std::size_t i = 0; i < limb_marks.size(); ++i) {
    const Landmark now = relabelled(seen, swap, limb_marks[i]);
    const Landmark& was = path.last[i];
    if (was.confidence == 0 || now.confidence == 0) continue;
    const float move = std::hypot(distance(now.pixel, was.pixel + path.drift[i]) / trunk.x,
                                  0.5f * distance(now.point, was.point) / trunk.y);
    sum += std::sqrt(now.confidence) * std::min(move, longest_move);
  }
  return sum;
}

void advance(Path& path, const Sighting& seen, const Swap& swap, Vec2 trunk) {
  for (std::size_t i = 0; i < limb_marks.size(); ++i) {
    const Landmark now = relabelled(seen, swap, limb_marks[i]);
    if (now.confidence == 0) continue;
    const Vec2 step = now.pixel - path.last[i].pixel;
    const bool follows = path.last[i].confidence > 0 && length(step) < 0.4f * trunk.x;
    path.drift[i] = follows ? mix(path.drift[i], step, 0.4f) : Vec2(0);
    path.last[i] = now;
  }
}

}  // namespace

void undo_swaps(Footage& footage) {
  const Vec2 trunk = trunk_length(footage);
  std::array<Path, swap_count> paths;
  for (int s = 1; s < swap_count; ++s) paths[s].cost = cost_of_change;
  std::vector<std::array<std::uint8_t, swap_count>> came_from(footage.frames.size());
  for (std::size_t f = 0; f < footage.frames.size(); ++f) {
    const std::array before = paths;
    const float least = std::ranges::min(before, {}, &Path::cost).cost;
    for (int to = 0; to < swap_count; ++to) {
      float best = infinity;
      for (int from = 0; from < swap_count; ++from) {
        const float cost = before[from].cost - least + (from == to ? 0 : cost_of_change) +
                           movement(before[from], footage.frames[f], swaps[to], trunk);
        if (cost < best) best = cost, came_from[f][to] = from;
      }
      paths[to] = before[came_from[f][to]];
      paths[to].cost = best + (to == 0 ? 0 : cost_per_swapped_s / footage.fps);
      advance(paths[to], footage.frames[f], swaps[to], trunk);
    }
  }
  paths[0].cost -= cost_of_change;
  auto chosen = std::ranges::min_element(paths, {}, &Path::cost) - paths.begin();
  for (std::size_t f = footage.frames.size(); f-- > 0; chosen = came_from[f][chosen]) {
    const Swap& swap = swaps[chosen];
    const Sighting given = footage.frames[f];
    for (int m = 0; m < mark_count; ++m) {
      footage.frames[f].marks[m] = relabelled(given, swap, static_cast<Mark>(m));
    }
    if (swap.first <= Mark::left_wrist && swap.last >= Mark::right_wrist) {
      footage.frames[f].hands = {given.hands[1], given.hands[0]};
    }
  }
}

}  // namespace ossa::mocap::solver
