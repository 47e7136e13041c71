#include "ossa/perform/library/splice.h"

namespace ossa::perform {
namespace {

/// Replaces each key of the hips' translation by `edit(time_s, position)`.
void move_hips(Clip& clip, NodeIndex hips, const auto& edit) {
  for (auto& [node, property, curve] : clip.channels) {
    if (node != hips || property != Property::translation) continue;
    std::vector<Vec3> path;
    for (const float time_s : curve.times) {
      path.push_back(edit(time_s, sample_vector(curve, time_s)));
    }
    curve = vector_curve(curve.times, path);
  }
}

void turn_hips(Clip& clip, NodeIndex hips, Quat turn) {
  for (auto& [node, property, curve] : clip.channels) {
    if (node != hips || property != Property::rotation) continue;
    std::vector<Quat> turns;
    for (const float time_s : curve.times) turns.push_back(turn * sample_rotation(curve, time_s));
    curve = rotation_curve(curve.times, turns);
  }
}

/// `gain` is what each time round adds to a translation.
Curve repeated(const NodeChannel& channel, float period_s, int times, Vec3 gain) {
  const Curve& curve = channel.curve;
  const int width = width_of(channel.property);
  std::vector<float> keys, values;
  for (int lap = 0; lap < times; ++lap) {
    for (std::size_t key = lap == 0 ? 0 : 1; key < curve.times.size(); ++key) {
      keys.push_back(curve.times[key] + lap * period_s);
      for (int i = 0; i < width; ++i) {
        values.push_back(curve.values[key * width + i] + (i < 3 ? lap * gain[i] : 0));
      }
    }
  }
  return {curve.interpolation, std::move(keys), std::move(values)};
}

}  // namespace

void add_travel(Clip& clip, NodeIndex hips, Vec3 velocity) {
  move_hips(clip, hips, [&](float time_s, Vec3 at) { return at + velocity * time_s; });
}

void start_at_origin(Clip& clip, NodeIndex hips, Vec3 ahead) {
  const Quat turn = turn_about(axis_y, angle_about(axis_y, ahead, axis_z));
  Vec3 start(0);
  move_hips(clip, hips, [&](float time_s, Vec3 at) {
    if (time_s == 0) start = horizontal(at);
    return turn * (at - start);
  });
  turn_hips(clip, hips, turn);
}

Clip repeated(const Clip& loop, NodeIndex hips, int times) {
  const float period_s = time_range(loop).end_s;
  Clip clip = loop;
  for (NodeChannel& channel : clip.channels) {
    const bool travels = channel.node == hips && channel.property == Property::translation;
    const Vec3 stride =
        travels ? sample_vector(channel.curve, period_s) - sample_vector(channel.curve, 0)
                : Vec3(0);
    channel.curve = repeated(channel, period_s, times, stride);
  }
  for (int lap = 1; lap < times; ++lap) {
    const float later_s = lap * period_s;
    for (const auto& [role, start_s, end_s] : loop.contacts) {
      clip.contacts.push_back({role, start_s + later_s, end_s + later_s});
    }
    for (const auto& [name, time_s] : loop.events) clip.events.push_back({name, time_s + later_s});
  }
  return clip;
}

}  // namespace ossa::perform
