#include "ossa/corpus/people/gauge.h"

namespace ossa::corpus {
namespace {

std::vector<VertexIndex> skin_where(const Template& body, const auto& counts) {
  std::vector<VertexIndex> points;
  for (VertexIndex p = 0; p < body.model.skin_points; ++p) {
    if (counts(p)) points.push_back(p);
  }
  return points;
}

/// Of one joint's skin, in directions that a Fibonacci spiral spreads over the sphere.
std::vector<VertexIndex> outermost(const Template& body, int joint, int directions) {
  const auto own = skin_where(body, [&](VertexIndex p) { return body.owners[p] == joint; });
  std::vector<VertexIndex> found;
  for (int d = 0; d < directions && !own.empty(); ++d) {
    const float y = 1 - 2.0f * d / (directions - 1);
    const float around = d * pi * (3 - std::sqrt(5.0f));
    const float radius = std::sqrt(1 - y * y);
    const Vec3 way(radius * std::cos(around), y, radius * std::sin(around));
    found.push_back(
        std::ranges::max(own, {}, [&](VertexIndex p) { return dot(body.points[p], way); }));
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Gauge::Slice slice_of(const Template& body, Part part, Vec3 at, Vec3 along) {
  constexpr float half_thickness_m = 0.018f;
  const Vec3 wide = unit(cross(along, axis_z), axis_x);
  return {skin_where(body,
                     [&](VertexIndex p) {
                       return body.part_at(p) == part &&
                              std::abs(dot(body.points[p] - at, along)) < half_thickness_m;
                     }),
          wide, cross(wide, along)};
}

std::vector<Gauge::Girth> girths_of(const Template& body) {
  using enum Role;
  const auto at = [&](Role role) { return body.joints[joint_of(role)]; };
  std::vector<Gauge::Girth> girths;
  const auto across = [&](Role role, Vec3 point) {
    girths.push_back({joint_of(role), {slice_of(body, part_of(role), point, axis_y)}});
  };
  const auto along = [&](Role role, Role end, float first, float last) {
    const auto slice = [&](float share) {
      return slice_of(body, part_of(role), mix(at(role), at(end), share), unit(at(end) - at(role)));
    };
    girths.push_back({joint_of(role), {slice(first), slice(last)}});
  };
  across(hips, mix(at(hips), at(chest), 0.4f));
  across(chest, mix(at(chest), at(upper_chest), 0.3f));
  across(upper_chest, at(upper_chest));
  across(head, at(head) + 0.06f * axis_y);
  for (const Side side : both_sides) {
    // The tops of the limbs always press on the trunk.
    along(arm(side).upper, arm(side).lower, 0.6f, 0.9f);
    along(arm(side).lower, arm(side).end, 0.15f, 0.9f);
    along(arm(side).end, finger_role(side, Finger::middle, 0), 0.2f, 0.9f);
    along(leg(side).upper, leg(side).lower, 0.3f, 0.9f);
    along(leg(side).lower, leg(side).end, 0.15f, 0.85f);
    along(leg(side).end, on(side, left_toes), 0.4f, 0.9f);
  }
  return girths;
}

bool is_arm(int joint) {
  const Role left = on(Side::left, joint_roles[joint]);
  return left >= Role::left_upper_arm && left <= Role::left_hand;
}

/// Parts of one limb fold onto each other, and thighs onto the trunk.
bool should_stay_apart(int a, int b) {
  const Role first = joint_roles[a];
  const Role second = joint_roles[b];
  if (!side_of(first)) {
    return side_of(second) &&
           (first == Role::head || on(Side::left, second) != Role::left_upper_leg);
  }
  return side_of(first) != side_of(second) || is_arm(a) != is_arm(b);
}

/// Between two segments (Ericson, "Real-Time Collision Detection", 5.1.9).
float distance_between(const Capsule& a, const Capsule& b) {
  constexpr float tiny = 1e-12f;
  const Vec3 u = a.to - a.from;
  const Vec3 v = b.to - b.from;
  const Vec3 apart = a.from - b.from;
  const float uu = dot(u, u) + tiny, vv = dot(v, v) + tiny, uv = dot(u, v);
  const float skew = std::max(uu * vv - uv * uv, tiny);
  float s = std::clamp((uv * dot(v, apart) - vv * dot(u, apart)) / skew, 0.0f, 1.0f);
  const float t = std::clamp((uv * s + dot(v, apart)) / vv, 0.0f, 1.0f);
  s = std::clamp((uv * t - dot(u, apart)) / uu, 0.0f, 1.0f);
  return length(apart + s * u - t * v);
}

/// The widest capsule that lies across a slice.
Capsule capsule_in(const Gauge::Slice& slice, std::span<const Vec3> points) {
  const Mat3 axes(slice.wide, slice.deep, cross(slice.wide, slice.deep));
  Bounds bounds;
  for (const VertexIndex p : slice.points) bounds.add(points[p] * axes);
  const Vec3 half = bounds.size() / 2.0f;
  const float radius = std::min(half.x, half.y);
  const Vec3 reach(half.x - radius, half.y - radius, 0);
  return {axes * (bounds.centre() - reach), axes * (bounds.centre() + reach), radius};
}

float leg_length(const ByJoint<Vec3>& joints) {
  return distance(joints[joint_of(Role::left_upper_leg)], joints[joint_of(Role::left_foot)]);
}

}  // namespace

Gauge::Gauge(const Template& body) : girths(girths_of(body)) {
  for (int j = 0; j < joint_count; ++j) {
    const Role left = on(Side::left, joint_roles[j]);
    const bool is_foot = left == Role::left_foot || left == Role::left_toes;
    const int directions = is_foot ? 150 : left > Role::left_eye ? 4 : 40;
    auto& list = is_foot ? feet[static_cast<int>(*side_of(joint_roles[j]))] : others;
    std::ranges::copy(outermost(body, j, directions), std::back_inserter(list));
  }
  for (int a = 0; a < std::ssize(girths); ++a) {
    for (int b = a + 1; b < std::ssize(girths); ++b) {
      if (should_stay_apart(girths[a].joint, girths[b].joint)) pairs.push_back({a, b});
    }
  }
}

Measured::Measured(const Gauge& points, Build at_rest, float shoe_m)
    : gauge(&points),
      build(std::move(at_rest)),
      sole_m(shoe_m),
      scale(leg_length(build.joints) / leg_length(build.body->joints)) {
  for (const Gauge::Girth& girth : gauge->girths) {
    const Capsule first = capsule_in(girth.slices.front(), build.points);
    const Capsule last = capsule_in(girth.slices.back(), build.points);
    const Capsule along{(first.from + first.to) / 2.0f, (last.from + last.to) / 2.0f,
                        (first.radius + last.radius) / 2};
    capsules.push_back(girth.slices.size() == 1 ? first : along);
  }
}

Vec2 sole_heights(const Measured& body, const Palette& palette) {
  Vec2 heights(infinity);
  for (int side = 0; side < 2; ++side) {
    for (const VertexIndex p : body.gauge->feet[side]) {
      heights[side] = std::min(heights[side], skinned(body.build, palette, p).y - body.sole_m);
    }
  }
  return heights;
}

Extent extent_of(const Measured& body, const Posture& posture) {
  const Palette palette = palette_of(body.build, posture);
  Extent extent{.soles_m = Vec2(infinity)};
  for (const VertexIndex p : body.gauge->others) extent.bounds.add(skinned(body.build, palette, p));
  for (int side = 0; side < 2; ++side) {
    for (const VertexIndex p : body.gauge->feet[side]) {
      const Vec3 point = skinned(body.build, palette, p) - body.sole_m * axis_y;
      extent.bounds.add(point);
      extent.soles_m[side] = std::min(extent.soles_m[side], point.y);
    }
  }
  return extent;
}

Penetration penetration_of(const Measured& body, const Posture& posture) {
  const std::vector<Gauge::Girth>& girths = body.gauge->girths;
  std::vector<Capsule> posed = body.capsules;
  for (std::size_t c = 0; c < posed.size(); ++c) {
    posed[c].from = carried(body.build, posture, girths[c].joint, posed[c].from);
    posed[c].to = carried(body.build, posture, girths[c].joint, posed[c].to);
  }
  Penetration found;
  for (const auto [a, b] : body.gauge->pairs) {
    const float depth = posed[a].radius + posed[b].radius - distance_between(posed[a], posed[b]);
    found.worst_m = std::max(found.worst_m, depth);
    if (is_arm(girths[a].joint) == is_arm(girths[b].joint)) continue;
    const Role role = joint_roles[girths[is_arm(girths[a].joint) ? a : b].joint];
    float& arm_m = found.arms_m[static_cast<int>(*side_of(role))];
    arm_m = std::max(arm_m, depth);
  }
  return found;
}

float overreach_rad(const ByJoint<Quat>& rotations) {
  using enum Role;
  const auto at = [&](Role role) { return rotations[joint_of(role)]; };
  float worst = 0;
  const auto limit = [&](float angle_rad, float most_deg) {
    worst = std::max(worst, angle_rad - radians(most_deg));
  };
  const auto rise = [](float sine) { return std::asin(std::clamp(sine, -1.0f, 1.0f)); };
  limit(angle_between(Quat(), at(spine) * at(chest) * at(upper_chest)), 120);
  limit(angle_between(Quat(), at(neck) * at(head)), 110);
  for (const Side side : both_sides) {
    const Vec3 shin = at(leg(side).lower) * -axis_y;
    const Vec3 forearm = at(arm(side).lower) * (sign_of(side) * axis_x);
    limit(rise(shin.z), 25);  // A knee or an elbow that bends the wrong way.
    limit(rise(-forearm.z), 45);
    limit(rise(std::abs(shin.x)), 50);
    limit(angle_between(Quat(), at(leg(side).end)), 100);
    limit(angle_between(axis_x, at(arm(side).end) * axis_x), 110);
    limit(
        std::abs(unwrap(
            twist_angle(at(arm(side).lower), axis_x) + twist_angle(at(arm(side).end), axis_x), 0)),
        160);
  }
  return worst;
}

}  // namespace ossa::corpus
