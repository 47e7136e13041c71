#include "ossa/body/morph/joints.h"

#include "ossa/geometry/topology.h"

namespace ossa::morphing {
namespace {

// Skin counts fully up to the first of these multiples of the nearest skin's distance from a joint,
// and not beyond the second.
constexpr float near_skin = 2;
constexpr float far_skin = 3.5f;
/// Skin that moves this much otherwise than the rest counts half: it is a bulge.
constexpr float bulge_m = 0.008f;
constexpr int reweightings = 6;

/// How far along the way from `from` to `to` a point lies, from 0 to 1.
float share_along(Vec3 from, Vec3 to, Vec3 point) {
  const Vec3 way = to - from;
  return std::clamp(dot(point - from, way) / std::max(dot(way, way), 1e-12f), 0.0f, 1.0f);
}

}  // namespace

JointFollower::JointFollower(const MorphBase& base, float size) : base_(base), size_(size) {
  // Eyes and tongues have joints of their own, and so count though they are not outer skin.
  std::vector<Triangle> skin = base.moving.outer;
  const RankedShells& ranked = base.moving.shells;
  std::ranges::copy_if(base.mesh.triangles, std::back_inserter(skin), [&](const Triangle& t) {
    return is_ball(ranked.shells[ranked.of_vertex[t[0]]]);
  });
  normals_ = vertex_normals(base.mesh.positions, skin);
  areas_ = vertex_areas(base.mesh.positions, skin);
  for (int s = 0; s < std::ssize(base.segments); ++s) {
    around_pivots_.push_back(is_trunk(base.segments[s].role) ? Surroundings()
                                                             : surroundings(base.pivot(s)));
  }
}

/// The skin that encloses a point, weighted by the solid angle that it fills from there.
JointFollower::Surroundings JointFollower::surroundings(Vec3 point) const {
  const std::vector<Vec3>& skin = base_.mesh.positions;
  std::pair<float, VertexIndex> nearest{infinity, 0};
  for (VertexIndex v = 0; v < skin.size(); ++v) {
    if (areas_[v] > 0) nearest = std::min(nearest, {distance(skin[v], point), v});
  }
  const float radius = std::max(nearest.first, 0.005f);
  Surroundings around{{nearest.second, 1e-4f}};
  for (VertexIndex v = 0; v < skin.size(); ++v) {
    const float far = std::max(distance(skin[v], point), radius);
    if (far >= far_skin * radius) continue;
    const float angle = areas_[v] * dot(normals_[v], skin[v] - point) / (far * far * far);
    if (angle > 0) around.emplace_back(v, angle * ease(far_skin, near_skin, far / radius));
  }
  return around;
}

/// Explains the skin's movement as one shift plus one swelling along the normals, leaving out what
/// neither explains, and gives the point the shift alone.
JointFollower::Carry JointFollower::carried(Vec3 point, const Surroundings& around,
                                            std::span<const Vec3> skin) const {
  Vec3 moved(0);
  float swelling = 0;
  for (int round = 0; round < reweightings; ++round) {
    Vec3 mean(0);
    Vec3 mean_normal(0);
    float outward = 0;
    float total = 0;
    for (const auto& [v, angle] : around) {
      const Vec3 implied = skin[v] - size_ * (base_.mesh.positions[v] - point);
      const float odd = round == 0 ? 0 : distance(implied, moved + swelling * normals_[v]);
      const float weight = angle / (1 + square(odd / bulge_m));
      mean += weight * implied;
      mean_normal += weight * normals_[v];
      outward += weight * dot(implied, normals_[v]);
      total += weight;
    }
    mean /= total;
    mean_normal /= total;
    // Where the skin is all on one side, a swelling cannot be told from a shift.
    const float spread = std::max(1 - dot(mean_normal, mean_normal), 0.3f);
    swelling = (outward / total - dot(mean, mean_normal)) / spread;
    moved = mean - swelling * mean_normal;
  }
  return {moved, swelling};
}

Vec3 JointFollower::in_trunk(Vec3 point, std::span<const Vec3> pivots) const {
  const auto shift = [&](Role role) {
    const int s = base_.segment_playing[role];
    return pivots[s] - base_.pivot(s);
  };
  const auto mean_shift = [&](Role left) { return (shift(left) + shift(opposite(left))) / 2.0f; };
  const Vec3 hips = middle(base_.roles, Role::left_upper_leg);
  const bool has_neck = base_.body.has(Role::neck);
  const Vec3 top = has_neck ? *base_.roles[Role::neck] : middle(base_.roles, Role::left_upper_arm);
  const float up = share_along(hips, top, point);
  const Vec3 on_spine = mix(mean_shift(Role::left_upper_leg),
                            has_neck ? shift(Role::neck) : mean_shift(Role::left_upper_arm), up) +
                        (size_ - 1) * (point - mix(hips, top, up)) * Vec3(0, 1, 1);
  const Role limb = on(point.x > hips.x ? Side::left : Side::right,
                       up > 0.5f ? Role::left_upper_arm : Role::left_upper_leg);
  const float out = share_along(hips.x * axis_x, base_.roles[limb]->x * axis_x, point);
  return point + mix(on_spine, shift(limb), out);
}

void JointFollower::place_trunk(std::span<Vec3> pivots) const {
  for (int s = 0; s < std::ssize(pivots); ++s) {
    if (is_trunk(base_.segments[s].role)) pivots[s] = in_trunk(base_.pivot(s), pivots);
  }
}

std::vector<Vec3> JointFollower::pivots(std::span<const Vec3> skin) const {
  std::vector<Vec3> pivots(base_.segments.size());
  float hip_swelling = 0;
  for (int s = 0; s < std::ssize(pivots); ++s) {
    if (around_pivots_[s].empty()) continue;
    const Carry carry = carried(base_.pivot(s), around_pivots_[s], skin);
    pivots[s] = carry.point;
    if (left_of(base_.segments[s].role) == Role::left_upper_leg) hip_swelling += carry.swelling;
  }
  // Hips swell outward alone, since their inner sides meet. That much of their widening is girth.
  Vec3& left = pivots[base_.segment_playing[Role::left_upper_leg]];
  Vec3& right = pivots[base_.segment_playing[Role::right_upper_leg]];
  const float wider =
      distance(left, right) - size_ * length(across(base_.roles, Role::left_upper_leg));
  const float girth = std::clamp(wider, std::min(hip_swelling, 0.0f), std::max(hip_swelling, 0.0f));
  const Vec3 inward = girth / 2 * unit(right - left);
  left += inward;
  right -= inward;
  place_trunk(pivots);
  return pivots;
}

std::vector<Vec3> JointFollower::joints(const Scene& scene, std::span<const Vec3> skin,
                                        std::span<const Vec3> pivots) const {
  const NearestSurface surface(base_.mesh.positions, base_.moving.outer);
  std::vector<Vec3> joints = base_.joints;
  for (NodeIndex n = 0; n < std::ssize(joints); ++n) {
    const Node& node = scene.nodes[n];
    const Vec3 point = base_.joints[n];
    const int s = base_.segment_of[n];
    if (s == none) continue;
    const Segment& segment = base_.segments[s];
    const auto under = node.is_socket ? surface.to(point) : std::nullopt;
    if (segment.node == n) {
      joints[n] = pivots[s];
    } else if (under) {
      joints[n] = interpolate(skin, base_.moving.outer[under->triangle], under->weights) +
                  size_ * (point - under->position);
    } else if (node.mesh != none && node.kind == NodeKind::object && node.parent != none) {
      joints[n] += joints[node.parent] - base_.joints[node.parent];
    } else if (is_trunk(segment.role)) {
      joints[n] = in_trunk(point, pivots);
    } else if (const int end =
                   segment.role == Role::neck ? base_.segment_playing[Role::head] : segment.end;
               end != none) {
      joints[n] += mix(pivots[s] - base_.pivot(s), pivots[end] - base_.pivot(end),
                       share_along(base_.pivot(s), base_.pivot(end), point));
    } else {
      joints[n] = carried(point, surroundings(point), skin).point;
    }
  }
  return joints;
}

}  // namespace ossa::morphing
