#include "ossa/check/bad_keys.h"

namespace ossa {
namespace {

bool is_bad(std::span<const float> value, bool is_rotation) {
  const bool finite = std::ranges::all_of(value, [](float x) { return std::isfinite(x); });
  return !finite || (is_rotation && std::ranges::all_of(value, [](float x) { return x == 0; }));
}

/// `rest` stands in where no good key came before.
void patch_curve(Curve& curve, std::span<const float> rest, BadKey found,
                 std::vector<BadKey>& all) {
  const std::size_t width = rest.size();
  const std::size_t parts = curve.interpolation == Interpolation::cubic ? 3 : 1;
  if (curve.values.size() != curve.times.size() * parts * width) return;
  std::vector<float> patched;
  std::span<const float> last_good = rest;
  for (std::size_t row = 0; row < curve.times.size() * parts; ++row) {
    const std::span<const float> value = curve.values.span().subspan(row * width, width);
    const bool is_tangent = parts == 3 && row % 3 != 1;
    if (!is_bad(value, width == 4 && !is_tangent)) {
      if (!is_tangent) last_good = value;
      continue;
    }
    if (found.count++ == 0) {
      found.time_s = curve.times[row / parts];
      patched = curve.values.copy();
    }
    for (std::size_t i = 0; i < width; ++i)
      patched[row * width + i] = is_tangent ? 0 : last_good[i];
  }
  if (found.count == 0) return;
  curve.values = std::move(patched);
  all.push_back(found);
}

}  // namespace

std::vector<BadKey> patch_bad_keys(Scene& scene) {
  std::vector<BadKey> all;
  for (int c = 0; c < std::ssize(scene.clips); ++c) {
    for (auto& [node, property, curve] : scene.clips[c].channels) {
      const Transform& rest = scene.nodes[node].rest;
      const Quat q = rest.rotation;
      const Vec4 value = property == Property::rotation ? Vec4(q.x, q.y, q.z, q.w)
                         : property == Property::scale  ? Vec4(rest.scale, 0)
                                                        : Vec4(rest.translation, 0);
      const std::array parts{value.x, value.y, value.z, value.w};
      patch_curve(curve, std::span(parts).first(width_of(property)), {c, node}, all);
    }
    for (MorphChannel& channel : scene.clips[c].morph_channels) {
      patch_curve(channel.curve, std::array{0.0f}, {c}, all);
    }
  }
  return all;
}

}  // namespace ossa
