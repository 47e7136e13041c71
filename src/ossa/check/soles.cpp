#include "ossa/check/soles.h"

#include "ossa/motion/probes.h"

namespace ossa::checks {
namespace {

/// The outermost vertices in directions all round, from straight down to a little above level.
std::vector<VertexIndex> outermost(std::span<const VertexIndex> skin,
                                   std::span<const Vec3> points) {
  constexpr int around = 10;
  std::vector<VertexIndex> probes;
  for (const float pitch_deg : {-87.0f, -75.0f, -50.0f, -15.0f, 20.0f}) {
    for (int i = 0; i < around; ++i) {
      const Vec3 way = turn_about(axis_y, 2 * pi * static_cast<float>(i) / around) *
                       (turn_about(axis_x, -radians(pitch_deg)) * axis_z);
      probes.push_back(
          std::ranges::max(skin, {}, [&](VertexIndex v) { return dot(points[v], way); }));
    }
  }
  std::ranges::sort(probes);
  probes.erase(std::ranges::unique(probes).begin(), probes.end());
  return probes;
}

/// What the foot drives; or where it drives nothing, what the joint above does.
std::vector<VertexIndex> foot_skin(const Subject& subject, const Limb& limb) {
  std::vector<VertexIndex> skin;
  for (const Role role : {limb.end, limb.lower, limb.upper}) {
    if (!skin.empty() || !subject.body->has(role)) continue;
    const std::vector<bool> below = nodes_below(subject.scene, (*subject.body)[role]);
    for (const VertexIndex v : subject.modelled.first) {
      if (below[subject.rest.owners[v]]) skin.push_back(v);
    }
  }
  return skin;
}

Sole find_sole(const Subject& subject, Side side) {
  const Humanoid& body = *subject.body;
  const Limb limb = leg(side);
  const Anchor ankle = body.has(limb.end) ? Anchor{body[limb.end]} : body.limb_ends[limb.index()];
  Sole sole{ankle.node, foot_skin(subject, limb)};
  if (sole.skin.empty()) {
    sole.anchors = {ankle};
    if (const NodeIndex toes = body[on(side, Role::left_toes)]; toes != none) {
      sole.anchors.push_back({toes});
    }
    return sole;
  }
  sole.probes = outermost(sole.skin, subject.rest.points);
  std::vector<Vec3> points(sole.point_count());
  sole.rest_height_m = place_sole(sole, {.points = subject.rest.points}, points);
  sole.length_m = touching_length(points, touch_band_mm * subject.mm);
  return sole;
}

}  // namespace

std::array<Sole, 2> find_soles(const Subject& subject) {
  return {find_sole(subject, Side::left), find_sole(subject, Side::right)};
}

float place_sole(const Sole& sole, const PosedFrame& frame, std::span<Vec3> out_points) {
  auto next = out_points.begin();
  for (const VertexIndex v : sole.probes) *next++ = frame.points[v];
  for (const Anchor& it : sole.anchors) *next++ = transform_point(frame.world[it.node], it.offset);
  float lowest = std::ranges::min(out_points, {}, &Vec3::y).y;
  for (const VertexIndex v : sole.skin) lowest = std::min(lowest, frame.points[v].y);
  return lowest;
}

float touching_length(std::span<const Vec3> points, float band_m) {
  const float top = std::ranges::min(points, {}, &Vec3::y).y + band_m;
  float longest = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i && points[i].y < top; ++j) {
      if (points[j].y < top) longest = std::max(longest, length(horizontal(points[i] - points[j])));
    }
  }
  return longest;
}

}  // namespace ossa::checks
