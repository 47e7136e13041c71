#include "ossa/rig/convert/rehang_clip.h"

#include <array>
#include <optional>

namespace ossa {
namespace {

using enum Property;

constexpr std::array all_properties{translation, rotation, scale};
/// How far sampled keys may stray between them: metres, radians and shares of a size.
constexpr float tolerance = 1e-4f;
constexpr float turn_tolerance_rad = 5e-4f;
/// A player never looks between keys that are closer than this.
constexpr float shortest_step_s = 0.002f;

bool is_even(Vec3 size) { return size.x > 0 && distance(size, Vec3(size.x)) < tolerance * size.x; }

/// The matrix as a turn, a shift and an even scale, if that is all it does.
std::optional<Transform> as_similarity(const Mat4& matrix) {
  const Transform parts = to_transform(matrix);
  const Mat4 rebuilt = to_matrix(parts);
  for (int axis = 0; axis < 3; ++axis) {
    if (distance(rebuilt[axis], matrix[axis]) > tolerance * parts.scale.x) return std::nullopt;
  }
  return is_even(parts.scale) ? std::optional(parts) : std::nullopt;
}

bool moves(const Curve& curve) {
  const std::size_t stride = curve.values.size() / curve.times.size();
  for (std::size_t i = stride; i < curve.values.size(); ++i) {
    const float first = curve.values[i % stride];
    if (std::abs(curve.values[i] - first) > 1e-6f * (1 + std::abs(first))) return true;
  }
  return false;
}

bool agree(const Transform& a, const Transform& b, Property property, float share = 1) {
  if (property == rotation) {
    return angle_between(a.rotation, b.rotation) <= share * turn_tolerance_rad;
  }
  const Vec3 apart = property == scale ? a.scale - b.scale : a.translation - b.translation;
  return length(apart) <= share * tolerance;
}

struct LocalKey {
  float time_s = 0;
  Transform value;
};

Curve curve_through(std::span<const LocalKey> keys, Property property) {
  std::vector<float> times;
  std::vector<Vec3> vectors;
  std::vector<Quat> rotations;
  for (const auto& [time_s, value] : keys) {
    times.push_back(time_s);
    vectors.push_back(property == scale ? value.scale : value.translation);
    rotations.push_back(value.rotation);
  }
  return property == rotation ? rotation_curve(std::move(times), rotations)
                              : vector_curve(std::move(times), vectors);
}

/// The keys of `before * local * after`. Each property maps linearly, so tangents map alike.
Curve mapped(Curve curve, Property property, const Transform& before, const Transform& after) {
  const bool cubic = curve.interpolation == Interpolation::cubic;
  const std::size_t width = width_of(property);
  std::vector<float> values = curve.values.copy();
  for (std::size_t i = 0; i < values.size() / width; ++i) {
    float* v = &values[i * width];
    if (property == rotation) {
      const Quat q = before.rotation * quat_xyzw(v[0], v[1], v[2], v[3]) * after.rotation;
      std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, v);
      continue;
    }
    Vec3 p(v[0], v[1], v[2]);
    if (property == scale) {
      p *= before.scale * after.scale;
    } else {
      p = cubic && i % 3 != 1 ? transform_vector(before, p) : transform_point(before, p);
    }
    std::ranges::copy(std::array{p.x, p.y, p.z}, v);
  }
  curve.values = std::move(values);
  return curve;
}

class ClipRehanger {
 public:
  ClipRehanger(const Scene& scene, const Clip& clip)
      : scene_(scene), range_(time_range(clip)), curves_(scene.nodes.size()) {
    for (const NodeChannel& channel : clip.channels) {
      curves_[channel.node][static_cast<int>(channel.property)] = &channel.curve;
    }
  }

  void add_channels(const Route& route, const Transform& rest,
                    std::vector<NodeChannel>& out) const {
    const std::vector<const Curve*> between = curves_between(route);
    if (between.empty() && curves_[route.node] == Curves{}) return;
    const auto before = as_similarity(route.between_parents(at(range_.start_s)));
    const auto after = as_similarity(route.after);
    const bool maps = before && after && after->translation == Vec3(0) &&
                      scales_evenly(route.node) &&
                      std::ranges::none_of(between, [](const Curve* it) { return moves(*it); });
    const std::vector<LocalKey> keys =
        maps ? std::vector{key_at(route, range_.start_s)} : sample(route, between);
    for (const Property property : all_properties) {
      const Curve* own = curve_of(route.node, property);
      const auto holds = [&](const Transform& value) {
        return std::ranges::all_of(
            keys, [&](const LocalKey& key) { return agree(key.value, value, property, 0.1f); });
      };
      if (own != nullptr && maps) {
        out.push_back({route.node, property, mapped(*own, property, *before, *after)});
      } else if (!holds(keys.front().value)) {
        out.push_back({route.node, property, curve_through(keys, property)});
      } else if (own != nullptr || !holds(rest)) {
        out.push_back({route.node, property, held(keys.front().value, property)});
      }
    }
  }

 private:
  using Curves = std::array<const Curve*, all_properties.size()>;

  /// Gives any node's old local transform at one moment.
  struct Moment {
    const ClipRehanger& clip;
    float time_s;

    Transform operator()(NodeIndex node) const {
      Transform local = clip.scene_.nodes[node].rest;
      const auto [shift, turn, size] = clip.curves_[node];
      if (shift != nullptr) local.translation = sample_vector(*shift, time_s);
      if (turn != nullptr) local.rotation = sample_rotation(*turn, time_s);
      if (size != nullptr) local.scale = sample_vector(*size, time_s);
      return local;
    }
  };

  Moment at(float time_s) const { return {*this, time_s}; }
  LocalKey key_at(const Route& route, float time_s) const {
    return {time_s, route.new_local(at(time_s))};
  }
  const Curve* curve_of(NodeIndex node, Property property) const {
    return curves_[node][static_cast<int>(property)];
  }

  std::vector<const Curve*> curves_between(const Route& route) const {
    std::vector<const Curve*> all;
    for (const auto* path : {&route.up, &route.down}) {
      for (const NodeIndex node : *path) std::ranges::copy(curves_[node], std::back_inserter(all));
    }
    std::erase(all, nullptr);
    return all;
  }

  bool scales_evenly(NodeIndex node) const {
    const Curve* curve = curve_of(node, scale);
    if (curve == nullptr) return is_even(scene_.nodes[node].rest.scale);
    return std::ranges::all_of(
        curve->times, [&](float time_s) { return is_even(sample_vector(*curve, time_s)); });
  }

  /// Spans the clip, in case no other channel is left to say how long that is.
  Curve held(const Transform& value, Property property) const {
    const std::array<LocalKey, 2> ends{{{range_.start_s, value}, {range_.end_s, value}}};
    return curve_through(std::span(ends).first(range_.duration_s() > 0 ? 2 : 1), property);
  }

  /// Appends `end`, after as many keys as a straight line to it needs to stay true.
  void add_keys_up_to(const Route& route, const LocalKey& end, std::vector<LocalKey>& keys) const {
    constexpr float probe = 0.4f;  // Off the middle, where an eased curve crosses its chord.
    const LocalKey start = keys.back();
    const float step_s = end.time_s - start.time_s;
    const Transform line{mix(start.value.translation, end.value.translation, probe),
                         slerp(start.value.rotation, end.value.rotation, probe),
                         mix(start.value.scale, end.value.scale, probe)};
    const Transform truth = key_at(route, start.time_s + probe * step_s).value;
    const float middle_s = start.time_s + step_s / 2;
    if (step_s < 2 * shortest_step_s || middle_s <= start.time_s || middle_s >= end.time_s ||
        std::ranges::all_of(all_properties, [&](Property it) { return agree(line, truth, it); })) {
      keys.push_back(end);
      return;
    }
    add_keys_up_to(route, key_at(route, middle_s), keys);
    add_keys_up_to(route, end, keys);
  }

  std::vector<LocalKey> sample(const Route& route, std::vector<const Curve*> curves) const {
    std::ranges::copy(curves_[route.node], std::back_inserter(curves));
    std::vector<float> times{range_.start_s, range_.end_s};
    for (const Curve* curve : curves) {
      if (curve == nullptr || !moves(*curve)) continue;
      std::ranges::copy(curve->times, std::back_inserter(times));
    }
    std::ranges::sort(times);
    std::vector<LocalKey> keys{key_at(route, times.front())};
    for (const float time_s : times) {
      if (time_s > keys.back().time_s + 1e-5f) add_keys_up_to(route, key_at(route, time_s), keys);
    }
    return keys;
  }

  const Scene& scene_;
  TimeRange range_;
  std::vector<Curves> curves_;
};

}  // namespace

std::vector<NodeChannel> rehung_channels(const Scene& scene, const Clip& clip,
                                         std::span<const Route> routes,
                                         std::span<const Transform> new_rest) {
  const ClipRehanger rehanger(scene, clip);
  std::vector<NodeChannel> channels;
  std::vector<bool> rewritten(scene.nodes.size());
  for (const Route& route : routes) {
    rehanger.add_channels(route, new_rest[route.node], channels);
    rewritten[route.node] = true;
  }
  std::ranges::copy_if(clip.channels, std::back_inserter(channels),
                       [&](const NodeChannel& channel) { return !rewritten[channel.node]; });
  return channels;
}

}  // namespace ossa
