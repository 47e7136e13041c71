#include "ossa/check/limb_rings.h"

#include "ossa/humanoid/anatomy.h"
#include "ossa/motion/probes.h"

namespace ossa {
namespace {

using Crossing = LimbRing::Crossing;

/// Stations, in steps of 5% of the bone.
struct Stretch {
  LimbRegion region;
  bool is_leg;
  int first;
  int last;
};
constexpr Stretch stretches[] = {
    {LimbRegion::elbow, false, -4, 4},  {LimbRegion::forearm, false, 5, 18},
    {LimbRegion::wrist, false, 19, 21}, {LimbRegion::knee, true, -4, 4},
    {LimbRegion::shin, true, 5, 16},
};
constexpr float station_step = 0.05f;
/// Modellers put edge loops at round numbers, and a plane must pass between vertices.
constexpr float station_nudge = 1e-4f;

/// How far from its bone a limb's skin may be, in bone lengths. The near reach leaves out wide
/// sleeves and gear; a fat or stubby limb needs the far one to be enclosed.
constexpr float near_reach = 0.5f;
constexpr float far_reach = 1.5f;
/// A ring whose ends are further apart than this share of its length is only an arc.
constexpr float widest_gap = 0.1f;
/// A ring that holds less than this share of a circle of its length is a sheet, or a garment whose
/// lining cancels it, and its area is noise.
constexpr float least_roundness = 0.03f;

/// The skin of one limb, in the terms of its lower bone.
struct LimbSkin {
  std::vector<float> along;  ///< Of each vertex, in bone lengths.
  std::vector<float> away;   ///< Infinite for skin of other parts.
  std::vector<Triangle> triangles;
};

LimbSkin limb_skin(const Scene& scene, const Humanoid& body, const Limb& limb,
                   const RestingSkin& rest) {
  const auto [root, start, end] = limb_joints(body, limb, rest.world);
  const Vec3 axis = end - start;
  const std::vector<bool> in_limb = nodes_below(scene, body[limb.upper]);
  LimbSkin skin{std::vector<float>(rest.points.size()),
                std::vector<float>(rest.points.size(), infinity)};
  if (!std::isnormal(dot(axis, axis))) return skin;
  for (std::size_t v = 0; v < rest.points.size(); ++v) {
    if (!in_limb[rest.owners[v]]) continue;
    skin.along[v] = dot(rest.points[v] - start, axis) / dot(axis, axis);
    skin.away[v] = length(rest.points[v] - start - skin.along[v] * axis) / length(axis);
  }
  std::ranges::copy_if(rest.triangles, std::back_inserter(skin.triangles), [&](const Triangle& t) {
    return std::max({skin.away[t[0]], skin.away[t[1]], skin.away[t[2]]}) < far_reach;
  });
  return skin;
}

Vec3 position_at(const Crossing& at, std::span<const Vec3> points) {
  return points[at.from] + at.share * (points[at.to] - points[at.from]);
}

void cut_skin(const LimbSkin& skin, float reach, LimbRing& ring) {
  const float plane = ring.station + station_nudge;
  for (const Triangle& t : skin.triangles) {
    const std::array beyond{skin.along[t[0]] > plane, skin.along[t[1]] > plane,
                            skin.along[t[2]] > plane};
    if (beyond[0] == beyond[1] && beyond[1] == beyond[2]) continue;
    if (std::max({skin.away[t[0]], skin.away[t[1]], skin.away[t[2]]}) >= reach) continue;
    std::array<Crossing, 2>& cut = ring.cuts.emplace_back();
    for (int i = 0; i < 3; ++i) {
      if (beyond[i] == beyond[(i + 1) % 3]) continue;
      const VertexIndex from = t[i], to = t[(i + 1) % 3];
      cut[beyond[i] ? 0 : 1] = {from, to,
                                (plane - skin.along[from]) / (skin.along[to] - skin.along[from])};
    }
  }
}

struct Outline {
  float length = 0;
  float gap = 1;  ///< As a share of the length.
};

Outline outline_of(const LimbRing& ring, std::span<const Vec3> points) {
  Outline outline;
  Vec3 sum(0);
  for (const auto& [start, end] : ring.cuts) {
    const Vec3 step = position_at(end, points) - position_at(start, points);
    sum += step;
    outline.length += length(step);
  }
  if (ring.cuts.size() >= 3 && outline.length > 0) outline.gap = length(sum) / outline.length;
  return outline;
}

/// Cuts the ring, and says whether it can be measured.
bool cut_ring(const LimbSkin& skin, std::span<const Vec3> points, LimbRing& ring) {
  LimbRing wide = ring;
  cut_skin(skin, near_reach, ring);
  if (const float gap = outline_of(ring, points).gap; gap > widest_gap) {
    cut_skin(skin, far_reach, wide);
    if (outline_of(wide, points).gap < gap) ring = std::move(wide);
  }
  const Outline outline = outline_of(ring, points);
  if (outline.gap > 3 * widest_gap) return false;
  ring.rest_girth = ring_girth(ring, points);
  return 4 * pi * square(ring.rest_girth) > least_roundness * square(outline.length);
}

void list_vertices(const LimbSkin& skin, LimbRing& ring) {
  for (const auto& cut : ring.cuts) {
    for (const Crossing& at : cut) ring.vertices.push_back(at.share < 0.5f ? at.from : at.to);
  }
  for (VertexIndex v = 0; v < skin.along.size(); ++v) {
    if (skin.away[v] < near_reach && std::abs(skin.along[v] - ring.station) <= station_step / 2) {
      ring.vertices.push_back(v);
    }
  }
}

/// Fingers that curl change a ring's area without any loss of flesh.
bool cuts_fingers(const Scene& scene, const LimbRing& ring, std::span<const NodeIndex> owners) {
  return ring.region == LimbRegion::wrist && std::ranges::any_of(ring.cuts, [&](const auto& cut) {
           return descends_from(scene, scene.nodes[owners[cut[0].from]].parent, ring.joint) &&
                  descends_from(scene, scene.nodes[owners[cut[0].to]].parent, ring.joint);
         });
}

/// Whether any face joins the skin of two joints.
bool bends(const LimbSkin& skin, std::span<const NodeIndex> owners) {
  return std::ranges::any_of(skin.triangles, [&](const Triangle& t) {
    const bool on_limb = skin.along[t[0]] < 1 || skin.along[t[1]] < 1 || skin.along[t[2]] < 1;
    return on_limb && (owners[t[0]] != owners[t[1]] || owners[t[1]] != owners[t[2]]);
  });
}

}  // namespace

std::vector<LimbRing> find_limb_rings(const Scene& scene, const Humanoid& body,
                                      const RestingSkin& rest) {
  std::vector<LimbRing> rings;
  for (const Limb& limb : all_limbs) {
    if (!body.has(limb.lower)) continue;
    const LimbSkin skin = limb_skin(scene, body, limb, rest);
    if (!bends(skin, rest.owners)) continue;
    for (const auto& [region, is_leg, first, last] : stretches) {
      const NodeIndex joint = body[region == LimbRegion::wrist ? limb.end : limb.lower];
      if (is_leg != limb.is_leg || joint == none) continue;
      for (int step = first; step <= last; ++step) {
        LimbRing ring{region, limb.side, joint, station_step * static_cast<float>(step)};
        if (!cut_ring(skin, rest.points, ring) || cuts_fingers(scene, ring, rest.owners)) continue;
        list_vertices(skin, ring);
        rings.push_back(std::move(ring));
      }
    }
  }
  return rings;
}

float ring_girth(const LimbRing& ring, std::span<const Vec3> points) {
  // The vector area about the ring's own centre, in one pass: sums are taken about a point of the
  // ring, which keeps them exact far from the origin, and moved to the centre afterwards.
  const Vec3 origin = points[ring.cuts.front()[0].from];
  Vec3 twice_area(0), starts(0), ends(0);
  for (const auto& cut : ring.cuts) {
    const Vec3 start = position_at(cut[0], points) - origin;
    const Vec3 end = position_at(cut[1], points) - origin;
    twice_area += cross(start, end);
    starts += start;
    ends += end;
  }
  const Vec3 centre = (starts + ends) / static_cast<float>(2 * ring.cuts.size());
  return std::sqrt(length(twice_area - cross(centre, ends - starts)) / 2);
}

Vec3 ring_centre(const LimbRing& ring, std::span<const Vec3> points) {
  Vec3 sum(0);
  for (const auto& cut : ring.cuts) sum += position_at(cut[0], points);
  return sum / static_cast<float>(ring.cuts.size());
}

std::vector<float> vertex_squeeze(std::span<const LimbRing> rings, std::span<const Vec3> points) {
  std::vector<float> values(points.size());
  for (const LimbRing& ring : rings) {
    const float squeeze = ring_squeeze(ring, points);
    for (const VertexIndex v : ring.vertices) values[v] = std::max(values[v], squeeze);
  }
  return values;
}

}  // namespace ossa
