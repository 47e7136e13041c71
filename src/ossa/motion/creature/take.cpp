#include "ossa/motion/creature/take.h"

#include "ossa/runtime/sample.h"

namespace ossa {
namespace {

/// Of one node on one frame; this many take about a gigabyte to solve as a cycle.
constexpr double most_states = 1e7;
constexpr int least_cycle_steps = 6;

Vec3 stride_of(const Creature& creature, const CreatureTake& take) {
  return horizontal(take.frames.back()[creature.body].position -
                    take.frames.front()[creature.body].position);
}

/// Whether a node goes along when the body travels, rather than staying behind as a root does.
bool travels(const Creature& creature, const CreatureTake& take, NodeIndex node) {
  const Vec3 stride = stride_of(creature, take);
  const Vec3 moved = take.frames.back()[node].position - take.frames.front()[node].position;
  return descends_from(*creature.scene, node, creature.body) ||
         distance(moved, stride) < length(moved);
}

/// The largest turn of any joint from one frame to another, or the body's rise if that is more.
float step_between(const Creature& creature, const CreatureFrame& a, const CreatureFrame& b) {
  float step =
      4 * std::abs(a[creature.body].position.y - b[creature.body].position.y) / creature.size;
  for (std::size_t n = 0; n < a.size(); ++n)
    step = std::max(step, angle_between(a[n].turn, b[n].turn));
  return step;
}

/// Loops are keyed both ways: ending on their first frame, or one frame short of it.
void find_cycle(const Creature& creature, CreatureTake& take) {
  const std::size_t last = take.frames.size() - 1;
  const float gap = step_between(creature, take.frames[last], take.frames[0]);
  const float usual = std::max(step_between(creature, take.frames[0], take.frames[1]),
                               step_between(creature, take.frames[last - 1], take.frames[last]));
  take.is_cycle = gap < std::max(radians(1), 1.5f * usual);
  if (!take.is_cycle || gap < std::max(radians(1), 0.4f * usual)) return;
  const Vec3 stride = stride_of(creature, take) * (last + 1.0f) / static_cast<float>(last);
  CreatureFrame again = take.frames[0];
  for (NodeIndex n = 0; n < std::ssize(again); ++n) {
    if (travels(creature, take, n)) again[n].position += stride;
  }
  take.frames.push_back(std::move(again));
  take.has_added_end = true;
}

CreatureFrame mirrored(const Creature& creature, const CreatureFrame& frame) {
  const Vec3 normal = creature.left();
  CreatureFrame image;
  for (NodeIndex n = 0; n < std::ssize(frame); ++n) {
    const NodeIndex twin = creature.twins[n];
    const Quat turn = frame[twin].turn;
    image.push_back({creature.at(n) + reflect(frame[twin].position - creature.at(twin), normal),
                     Quat(turn.w, -reflect(Vec3(turn.x, turn.y, turn.z), normal))});
  }
  return image;
}

}  // namespace

CreatureTake record_creature(const Creature& creature, const Clip& clip,
                             const RetargetOptions& options) {
  TimeRange range = time_range(clip);
  if (options.trim) {
    range = {range.start_s + options.trim->first,
             std::min(range.start_s + options.trim->second, range.end_s)};
  }
  const float fps = options.fps.value_or(frame_rate(clip));
  const double steps = std::round(static_cast<double>(range.duration_s()) * fps);
  if (steps * creature.world.size() > most_states) {
    fail("it has {:.0f} frames at {:g} fps, which is too many; use --trim or --fps", steps, fps);
  }
  const float step_s = steps > 0 ? range.duration_s() / steps : 1 / fps;
  CreatureTake take{.frame_s = options.fps ? 1 / fps : step_s};
  const CompiledClip compiled(*creature.scene, clip);
  Pose pose(creature.world.size());
  for (int f = 0; f <= steps; ++f) {
    sample_pose(compiled, range.start_s + f * step_s, pose);
    const std::vector<Transform> world = world_transforms(*creature.scene, pose);
    CreatureFrame& frame = take.frames.emplace_back();
    for (std::size_t n = 0; n < world.size(); ++n) {
      frame.push_back({world[n].translation,
                       normalize(world[n].rotation * conjugate(creature.world[n].rotation))});
    }
    if (options.mirror) frame = mirrored(creature, frame);
  }
  if (steps >= least_cycle_steps) find_cycle(creature, take);
  take.is_cycle |= options.loop && steps >= 2;
  if (take.is_cycle) close_cycle(creature, take);
  return take;
}

void close_cycle(const Creature& creature, CreatureTake& take) {
  const std::vector<Node>& nodes = creature.scene->nodes;
  const Vec3 stride = stride_of(creature, take);
  const CreatureTake open = take;
  // In its parent's space, so that bones keep their lengths.
  const auto local = [&](const CreatureFrame& frame, NodeIndex n) {
    if (n == creature.body || !descends_from(*creature.scene, n, creature.body)) return frame[n];
    const JointState& parent = frame[nodes[n].parent];
    return JointState{conjugate(parent.turn) * (frame[n].position - parent.position),
                      conjugate(parent.turn) * frame[n].turn};
  };
  for (NodeIndex n = 0; n < std::ssize(nodes); ++n) {
    const bool is_inner = n != creature.body && descends_from(*creature.scene, n, creature.body);
    const JointState first = local(open.frames.front(), n);
    const JointState last = local(open.frames.back(), n);
    const Vec3 travel = !is_inner && travels(creature, open, n) ? stride : Vec3(0);
    const Vec3 turn_gap = to_rotation_vector(first.turn * conjugate(last.turn));
    for (std::size_t f = 1; f < take.frames.size(); ++f) {
      const float share = static_cast<float>(f) / (take.frames.size() - 1);
      JointState state = local(open.frames[f], n);
      state = {state.position + (first.position + travel - last.position) * share,
               from_rotation_vector(turn_gap * share) * state.turn};
      const JointState parent = is_inner ? take.frames[f][nodes[n].parent] : JointState();
      take.frames[f][n] = {parent.position + parent.turn * state.position,
                           parent.turn * state.turn};
    }
  }
}

void repeat_cycle(const Creature& creature, CreatureTake& take) {
  std::vector<Vec3> strides(creature.world.size());
  for (NodeIndex n = 0; n < std::ssize(strides); ++n) {
    if (travels(creature, take, n)) strides[n] = stride_of(creature, take);
  }
  std::vector<CreatureFrame> frames;
  for (const float cycle : {-1.0f, 0.0f, 1.0f}) {
    for (std::size_t f = frames.empty() ? 0 : 1; f < take.frames.size(); ++f) {
      CreatureFrame& frame = frames.emplace_back(take.frames[f]);
      for (std::size_t n = 0; n < frame.size(); ++n) frame[n].position += cycle * strides[n];
    }
  }
  take.frames = std::move(frames);
}

std::vector<NodeChannel> bake_creature(const Creature& creature, const CreatureTake& take) {
  std::vector<float> seconds(take.frames.size());
  for (std::size_t f = 0; f < seconds.size(); ++f) seconds[f] = take.frame_s * f;
  const Shared<float> times(std::move(seconds));
  std::vector<NodeChannel> channels;
  for (NodeIndex n = 0; n < std::ssize(creature.world); ++n) {
    const Node& node = creature.scene->nodes[n];
    if (node.kind != NodeKind::joint) continue;
    std::vector<Vec3> translations;
    std::vector<Quat> rotations;
    bool leaves_rest = false;
    for (const CreatureFrame& frame : take.frames) {
      const auto world_of = [&](NodeIndex it) {
        return Transform{frame[it].position, frame[it].turn * creature.world[it].rotation,
                         creature.world[it].scale};
      };
      const Transform parent = node.parent == none ? Transform() : world_of(node.parent);
      translations.push_back(local_point(parent, frame[n].position));
      rotations.push_back(local_rotation(parent, world_of(n).rotation));
      leaves_rest |= distance(transform_point(parent, node.rest.translation), frame[n].position) >
                     1e-5f * creature.size;
    }
    channels.push_back({n, Property::rotation, rotation_curve(times, rotations)});
    if (leaves_rest)
      channels.push_back({n, Property::translation, vector_curve(times, translations)});
  }
  return channels;
}

}  // namespace ossa
