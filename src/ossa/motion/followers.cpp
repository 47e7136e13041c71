#include "ossa/motion/followers.h"

#include "ossa/runtime/sample.h"
#include "ossa/runtime/world.h"

namespace ossa {
namespace {

bool follows(const Node& node) { return node.drive.kind != Drive::Kind::keys; }

/// The clip's own key times if they are dense; followers do not move linearly between sparse keys.
Shared<float> frame_times(const Scene& scene, const Clip& clip) {
  constexpr float dense_fps = 20;
  constexpr float usual_fps = 30;
  constexpr float most_frames = 2e6f;
  const TimeRange range = time_range(clip);
  Shared<float> densest{range.start_s};
  for (const auto& [node, property, curve] : clip.channels) {
    if (!follows(scene.nodes[node]) && curve.times.size() > densest.size()) densest = curve.times;
  }
  const bool covers = densest.front() == range.start_s && densest.back() == range.end_s;
  if (covers && densest.size() > dense_fps * range.duration_s()) return densest;
  const auto steps =
      static_cast<int>(std::clamp(std::round(range.duration_s() * usual_fps), 1.0f, most_frames));
  std::vector<float> times(steps + 1, range.end_s);
  for (int f = 0; f < steps; ++f) times[f] = range.start_s + range.duration_s() * f / steps;
  return times;
}

/// Calls `visit(frame, local, world)` with the clip's pose at each time.
template <class Visit>
void for_each_frame(const Scene& scene, const Clip& clip, std::span<const float> times,
                    const Visit& visit) {
  const CompiledClip compiled(scene, clip);
  const std::vector<NodeIndex> parents = parents_of(scene);
  std::vector<Transform> local(parents.size());
  std::vector<Transform> world(parents.size());
  for (std::size_t f = 0; f < times.size(); ++f) {
    sample_pose(compiled, times[f], local);
    local_to_world(parents, local, world);
    visit(f, std::span(local), std::span(world));
  }
}

/// The first frame may itself be past half a turn. Of the readings that differ by whole turns, the
/// one that strays least from zero is right.
void unwrap_rolls(std::span<SegmentTurn> turns) {
  float low = turns.front().roll_rad;
  float high = low;
  for (float roll = low; const SegmentTurn& turn : turns) {
    roll = unwrap(turn.roll_rad, roll);
    low = std::min(low, roll);
    high = std::max(high, roll);
  }
  const float middle = (low + high) / 2;
  constexpr float doubtful_rad = radians(200);
  float last = turns.front().roll_rad;
  if (std::abs(middle) > doubtful_rad) last += unwrap(middle, 0) - middle;
  for (SegmentTurn& turn : turns) last = turn.roll_rad = continue_roll(turn.roll_rad, last);
}

/// A value that never changes is keyed at the two ends alone.
template <class T>
Shared<float> thin_out(const Shared<float>& times, std::vector<T>& values) {
  if (times.size() <= 2 || std::ranges::count(values, values.front()) < std::ssize(values)) {
    return times;
  }
  values.resize(2);
  return {times.front(), times.back()};
}

struct FollowerKeys {
  NodeIndex node = none;
  std::vector<Quat> rotations;
  std::vector<Vec3> scales;
};

struct CorrectiveKeys {
  MorphIndex morph = none;
  std::vector<float> weights;
};

void replace_channels(const Scene& scene, const Shared<float>& times, FollowerKeys& keys,
                      Clip& clip) {
  std::erase_if(clip.channels, [&](const NodeChannel& it) { return it.node == keys.node; });
  const Shared<float> turning = thin_out(times, keys.rotations);
  clip.channels.push_back({keys.node, Property::rotation, rotation_curve(turning, keys.rotations)});
  if (scene.nodes[keys.node].drive.kind != Drive::Kind::half_angle) return;
  const Shared<float> widening = thin_out(times, keys.scales);
  clip.channels.push_back({keys.node, Property::scale, vector_curve(widening, keys.scales)});
}

}  // namespace

SegmentHistory trace_segments(const Scene& scene, std::span<const LimbSegment> segments,
                              const Clip& clip) {
  SegmentHistory history{frame_times(scene, clip)};
  history.turns.resize(segments.size());
  for_each_frame(scene, clip, history.times.span(), [&](std::size_t, auto, auto world) {
    for (std::size_t s = 0; s < segments.size(); ++s) {
      history.turns[s].push_back(read_turn(segments[s], world));
    }
  });
  for (std::vector<SegmentTurn>& turns : history.turns) unwrap_rolls(turns);
  return history;
}

bool has_followers(const Scene& scene) {
  return std::ranges::any_of(scene.nodes, follows) ||
         std::ranges::any_of(scene.morphs, [](const Morph& it) { return it.driver.has_value(); });
}

void bake_followers(const Scene& scene, std::span<const LimbSegment> segments, Clip& clip) {
  std::vector<FollowerKeys> joints;
  for (const LimbSegment& segment : segments) {
    for (const Follower& twist : segment.twists) joints.push_back({twist.node});
    if (segment.half_angle) joints.push_back({segment.half_angle->node});
  }
  std::vector<CorrectiveKeys> correctives;
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    if (scene.morphs[m].driver) correctives.push_back({m});
  }
  // A clip of the face alone may be layered over another, and must leave the limbs to that.
  if (clip.channels.empty() || (joints.empty() && correctives.empty())) return;

  const SegmentHistory history = trace_segments(scene, segments, clip);
  for_each_frame(scene, clip, history.times.span(), [&](std::size_t f, auto local, auto world) {
    for (std::size_t s = 0; s < segments.size(); ++s) {
      drive_followers(segments[s], history.turns[s][f], local, world);
    }
    for (FollowerKeys& keys : joints) {
      keys.rotations.push_back(local[keys.node].rotation);
      keys.scales.push_back(local[keys.node].scale);
    }
    for (auto& [morph, weights] : correctives) {
      const PoseDriver& driver = *scene.morphs[morph].driver;
      weights.push_back(corrective_weight(driver, scene.nodes[driver.node].parent, world));
    }
  });

  for (FollowerKeys& keys : joints) replace_channels(scene, history.times, keys, clip);
  for (CorrectiveKeys& keys : correctives) {
    std::erase_if(clip.morph_channels, [&](const auto& it) { return it.morph == keys.morph; });
    Shared<float> times = thin_out(history.times, keys.weights);
    clip.morph_channels.push_back(
        {keys.morph, {Interpolation::linear, std::move(times), std::move(keys.weights)}});
  }
}

}  // namespace ossa
