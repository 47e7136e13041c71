#include "ossa/body/anny/measure.h"

#include "ossa/base/text.h"

namespace ossa::anny {
namespace {

struct Span {
  std::string_view name;
  std::string_view from;
  std::string_view to;
};

constexpr Span spans[] = {
    {"upper_arm", "upperarm01.L", "lowerarm01.L"},
    {"forearm", "lowerarm01.L", "wrist.L"},
    {"thigh", "upperleg01.L", "lowerleg01.L"},
    {"shin", "lowerleg01.L", "foot.L"},
    {"shoulder_width", "upperarm01.L", "upperarm01.R"},
    {"hip_width", "upperleg01.L", "upperleg01.R"},
};

/// Where a girth is sought: between two shares of the way along a span, round the skin that some
/// bones move most.
struct Tape {
  enum class Lie { level, across };
  enum class Seek { widest, narrowest };

  Span span;
  float first = 0;
  float last = 0;
  Lie lie = Lie::level;
  Seek seek = Seek::widest;
  std::array<std::string_view, 4> bones;  ///< Patterns.
};

using enum Tape::Lie;
using enum Tape::Seek;

constexpr std::array<std::string_view, 4> trunk{"spine*", "root", "pelvis*", "upperleg*"};
constexpr Tape tapes[] = {
    {{"neck", "neck01", "head"},
     0.15f,
     0.45f,
     across,
     narrowest,
     {"neck*", "head", "spine*", "clavicle*"}},
    {{"chest", "spine02", "spine01"}, 0.45f, 0.85f, level, widest, trunk},
    {{"waist", "spine03", "spine02"}, 0, 0.9f, level, narrowest, trunk},
    {{"hips", "upperleg02.L", "upperleg01.L"}, 0.3f, 1.3f, level, widest, trunk},
    {{"upper_arm", "upperarm01.L", "lowerarm01.L"}, 0.45f, 0.7f, across, widest, {"*arm*.L"}},
    {{"forearm", "lowerarm01.L", "wrist.L"}, 0.2f, 0.5f, across, widest, {"*arm*.L"}},
    {{"thigh", "upperleg01.L", "lowerleg01.L"}, 0.3f, 0.5f, across, widest, {"*leg*.L"}},
    {{"calf", "lowerleg01.L", "foot.L"}, 0.15f, 0.55f, across, widest, {"*leg*.L"}},
};

using Edge = std::pair<Vec3, Vec3>;

std::vector<Edge> edges_under(const Tape& tape, const Model& model, const Identity& identity) {
  std::vector<bool> counts(model.bones.size());
  for (std::size_t b = 0; b < counts.size(); ++b) {
    counts[b] = std::ranges::any_of(
        tape.bones, [&](std::string_view glob) { return matches_glob(glob, model.bones[b].name); });
  }
  std::vector<Edge> edges;
  for (const Quad& quad : quads_of(model, body_group)) {
    for (int c = 0; c < 4; ++c) {
      const Weights& weights = model.weights[quad.points[c]];
      if (weights.empty() || !counts[weights.front().joint]) continue;
      edges.emplace_back(identity.points[quad.points[c]],
                         identity.points[quad.points[(c + 1) % 4]]);
    }
  }
  return edges;
}

/// The length of the lower side of the convex hull of sorted points, by Andrew's monotone chain.
float hull_side(std::span<const Vec2> points) {
  std::vector<Vec2> side;
  for (const Vec2 point : points) {
    while (side.size() >= 2 &&
           determinant(glm::mat2(side.back() - side[side.size() - 2], point - side.back())) <= 0) {
      side.pop_back();
    }
    side.push_back(point);
  }
  float total = 0;
  for (std::size_t i = 1; i < side.size(); ++i) total += distance(side[i - 1], side[i]);
  return total;
}

float girth_at(std::span<const Edge> edges, Vec3 centre, Vec3 normal) {
  const Vec3 u = unit(any_perpendicular(normal));
  const Vec3 v = cross(normal, u);
  std::vector<Vec2> cut;
  for (const auto& [a, b] : edges) {
    const float above_a = dot(a - centre, normal);
    const float above_b = dot(b - centre, normal);
    if ((above_a > 0) == (above_b > 0)) continue;
    const Vec3 point = mix(a, b, above_a / (above_a - above_b)) - centre;
    cut.emplace_back(dot(point, u), dot(point, v));
  }
  std::ranges::sort(cut, {}, [](Vec2 point) { return std::pair(point.x, point.y); });
  const float lower = hull_side(cut);
  std::ranges::reverse(cut);
  return lower + hull_side(cut);
}

Edge ends_of(const Span& span, const Model& model, const Identity& identity) {
  return {identity.joints[bone_named(model, span.from)],
          identity.joints[bone_named(model, span.to)]};
}

float girth_of(const Tape& tape, const Model& model, const Identity& identity) {
  const std::vector<Edge> edges = edges_under(tape, model, identity);
  const auto [from, to] = ends_of(tape.span, model, identity);
  const Vec3 normal = tape.lie == level ? axis_y : unit(to - from);
  std::array<float, 9> girths{};
  for (std::size_t i = 0; i < girths.size(); ++i) {
    const float share = std::lerp(tape.first, tape.last, i / (girths.size() - 1.0f));
    girths[i] = girth_at(edges, mix(from, to, share), normal);
  }
  return tape.seek == widest ? std::ranges::max(girths) : std::ranges::min(girths);
}

/// By the divergence theorem, with each quad midway between its two pairs of triangles.
float volume_of(std::span<const Quad> quads, std::span<const Vec3> points) {
  double volume = 0;
  for (const Quad& quad : quads) {
    const auto& [a, b, c, d] = quad.points;
    const Vec3 area = cross(points[c] - points[a], points[d] - points[b]) / 2.0f;
    volume += dot(mean_of(points, quad.points), area) / 3;
  }
  return volume;
}

}  // namespace

Measurements measure(const Model& model, const Identity& identity) {
  Measurements result{.stature_m = identity.stature_m,
                      .volume_m3 = volume_of(quads_of(model, body_group), identity.points)};
  for (const Span& span : spans) {
    const auto [from, to] = ends_of(span, model, identity);
    result.lengths.push_back({span.name, distance(from, to)});
  }
  for (const Tape& tape : tapes)
    result.girths.push_back({tape.span.name, girth_of(tape, model, identity)});
  return result;
}

}  // namespace ossa::anny
