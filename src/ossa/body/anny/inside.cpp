#include "ossa/body/anny/inside.h"

#include "ossa/base/text.h"
#include "ossa/geometry/nearest.h"

namespace ossa::anny {
namespace {

/// Deeper than the two ways of cutting a quad differ, and less than half of a toe.
constexpr float depth_m = 0.001f;
/// Nearer than this, rounding decides which side a joint is on.
constexpr float on_skin_m = 1e-6f;

/// 1 inside a closed surface and 0 outside, from the triangles' solid angles (Van Oosterom and
/// Strackee 1983).
float winding_number(std::span<const Vec3> points, std::span<const Triangle> triangles, Vec3 at) {
  float half_angles = 0;
  for (const Triangle& triangle : triangles) {
    const Vec3 a = unit(points[triangle[0]] - at);
    const Vec3 b = unit(points[triangle[1]] - at);
    const Vec3 c = unit(points[triangle[2]] - at);
    half_angles += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return half_angles / (2 * pi);
}

}  // namespace

void pull_joints_inside(const Model& model, Identity& identity, Warnings& warnings) {
  const std::span<const Vec3> points = identity.points;
  std::vector<Triangle> triangles;
  for (const Quad& quad : quads_of(model, body_group)) {
    for (const auto [a, b, c] : halves_of(model, quad.points)) {
      triangles.push_back({quad.points[a], quad.points[b], quad.points[c]});
    }
  }
  const NearestSurface skin(points, triangles);
  std::vector<std::string> moved;
  float farthest_m = 0;
  for (std::size_t j = 0; j < model.bones.size(); ++j) {
    if (model.bones[j].name.starts_with("eye.")) continue;  // An eyeball lies outside the skin.
    Vec3& joint = identity.joints[j];
    const NearestPoint nearest = skin.to(joint).value();
    const auto [a, b, c] = triangles[nearest.triangle];
    const Vec3 outward = unit(cross(points[b] - points[a], points[c] - points[a]));
    // The nearest face is the quick test, but can mislead in a crease.
    if (dot(joint - nearest.position, outward) < 0 || nearest.distance < on_skin_m) continue;
    if (winding_number(points, triangles, joint) > 0.5f) continue;
    joint = nearest.position + depth_m * unit(nearest.position - joint, -outward);
    farthest_m = std::max(farthest_m, nearest.distance + depth_m);
    moved.push_back(model.bones[j].name);
  }
  if (moved.empty()) return;
  warn(warnings,
       "ANNY leaves these joints outside this body, so they are moved in by up to {:.1f} mm: {}",
       1000 * farthest_m, join(moved));
}

}  // namespace ossa::anny
