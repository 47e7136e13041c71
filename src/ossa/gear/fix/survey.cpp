#include "ossa/gear/fix/survey.h"

#include <map>
#include <numeric>

#include "ossa/gear/checks/holes.h"

namespace ossa::clipping {
namespace {

constexpr std::size_t worst_clips = 12;
constexpr std::size_t deepest_frames = 16;
/// Spread over all clips, so that a solver sees what it would spoil elsewhere.
constexpr std::size_t spread_frames = 10;

struct Poke {
  int overlap = 0;
  int under = 0;
  float depth_m = 0;
};

struct FrameRecord {
  ClippingLevels levels;
  std::vector<Poke> pokes;

  float percent() const { return levels.show_through + levels.layers; }
};

FrameRecord record_frame(Moment& moment, std::span<const Overlap> overlaps) {
  FrameRecord record;
  for (int o = 0; o < std::ssize(overlaps); ++o) {
    const Overlap& overlap = overlaps[o];
    const std::vector<Sighting> seen = look(moment, overlap, overlap.outer);
    float& level = overlap.inner == skin_layer ? record.levels.show_through : record.levels.layers;
    level = std::max(level, find_pokes(moment, overlap, seen).percent);
    if (overlap.inner == skin_layer)
      record.levels.holes = find_holes(moment, overlap, seen).percent;
    for (int i = 0; i < std::ssize(seen); ++i) {
      if (seen[i].seen == Seen::through) record.pokes.push_back({o, i, -seen[i].cloth.t});
    }
  }
  return record;
}

/// Up to `count` of the frames that score highest, and above zero.
std::vector<std::size_t> highest(std::span<const float> scores, std::size_t count) {
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t f) { return scores[f] <= 0; });
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t f) { return scores[f]; });
  order.resize(std::min(order.size(), count));
  return order;
}

/// Zero, but for each clip's worst frame.
std::vector<float> peaks_of_clips(std::span<const FrameOfClip> frames,
                                  std::span<const FrameRecord> records) {
  std::map<int, std::size_t> peaks;
  for (std::size_t f = 0; f < frames.size(); ++f) {
    std::size_t& peak = peaks.try_emplace(frames[f].clip, f).first->second;
    if (records[f].percent() > records[peak].percent()) peak = f;
  }
  std::vector<float> scores(frames.size());
  for (const auto& [clip, f] : peaks) scores[f] = records[f].percent();
  return scores;
}

/// For each frame, the summed depth of the vertices that are never deeper than on it.
std::vector<float> record_depths(std::span<const FrameRecord> records) {
  std::map<std::pair<int, int>, std::pair<float, std::size_t>> deepest;
  for (std::size_t f = 0; f < records.size(); ++f) {
    for (const Poke& poke : records[f].pokes) {
      auto& best = deepest[{poke.overlap, poke.under}];
      best = std::max(best, {poke.depth_m, f});
    }
  }
  std::vector<float> scores(records.size());
  for (const auto& [vertex, best] : deepest) scores[best.second] += best.first;
  return scores;
}

}  // namespace

Survey survey(const Scene& scene, const Outfit& outfit, int item, const ShapeMix& shape,
              std::span<const FrameOfClip> frames, const Survey* earlier) {
  Survey found{ShapedBody(scene, outfit.wearer, shape)};
  Moment standing(outfit, found.body);
  found.overlaps = overlaps_under(standing, item);
  std::vector<FrameRecord> records(frames.size());
  play(outfit, found.body, frames,
       [&](Moment& moment, std::size_t f) { records[f] = record_frame(moment, found.overlaps); });

  for (const Overlap& overlap : found.overlaps) found.troubled.emplace_back(overlap.under.size());
  for (const FrameRecord& record : records) {
    for (const Poke& poke : record.pokes) found.troubled[poke.overlap][poke.under] = true;
    found.worst = worse_of(found.worst, record.levels);
    found.mean_square += square(record.percent()) / static_cast<float>(records.size());
  }

  std::vector<FrameOfClip>& hard = found.hard_frames;
  if (earlier != nullptr) hard = earlier->hard_frames;
  for (std::size_t i = 0; i < spread_frames; ++i) {
    hard.push_back(frames[i * frames.size() / spread_frames]);
  }
  for (const auto f : highest(peaks_of_clips(frames, records), worst_clips))
    hard.push_back(frames[f]);
  for (const auto f : highest(record_depths(records), deepest_frames)) hard.push_back(frames[f]);
  std::ranges::sort(hard, std::less());
  hard.erase(std::unique(hard.begin(), hard.end()), hard.end());
  return found;
}

}  // namespace ossa::clipping
