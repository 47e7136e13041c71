#include "ossa/perform/face/head_front.h"

#include "ossa/model/shaped.h"
#include "ossa/model/skin_points.h"
#include "ossa/motion/probes.h"

namespace ossa::perform {
namespace {

constexpr int profile_steps = 200;
/// A person's head is this much taller than it is wide.
constexpr float tallest_head = 1.55f;
/// Where the mouth lies above the chin: as a share of the way to the tip of the nose or, on a face
/// without one, of the head's height.
constexpr float mouth_to_nose = 0.58f, mouth_to_crown = 0.24f;

/// The triangles with a corner that the head moves.
std::vector<Triangle> head_triangles(const Scene& scene, NodeIndex head,
                                     std::span<const SkinPoint> points, Bounds& out_bounds) {
  const std::vector<bool> in_head = nodes_below(scene, head);
  std::vector<Triangle> triangles;
  for (VertexIndex first = 0; first < points.size(); ++first) {
    if (points[first].vertex != 0) continue;
    const Mesh& mesh = scene.meshes[scene.nodes[points[first].node].mesh];
    if (mesh.wear) continue;
    for (Triangle triangle : triangulate(mesh.surfaces[points[first].surface])) {
      bool is_head = false;
      for (VertexIndex& corner : triangle) {
        const SkinPoint& point = points[corner += first];
        if (point.owner == none || !in_head[point.owner]) continue;
        is_head = true;
        out_bounds.add(point.position);
      }
      if (is_head) triangles.push_back(triangle);
    }
  }
  return triangles;
}

/// The lowest point of the profile that stands well forward. Under it lies the throat.
float find_chin(const HeadFront& head, float joint_z) {
  const auto y_at = [&](int step) {
    return std::lerp(head.bounds.min.y, head.bounds.max.y, (step + 0.5f) / profile_steps);
  };
  std::vector<float> depths(profile_steps);
  for (int i = 0; i < profile_steps; ++i) depths[i] = head.depth_at({head.middle_x, y_at(i)});
  const float front_z = std::ranges::max(depths);
  const float forward_z = std::lerp(std::min(joint_z, front_z), front_z, 0.55f);
  const auto chin = std::ranges::find_if(depths, [&](float z) { return z >= forward_z; });
  return y_at(static_cast<int>(chin - depths.begin()));
}

/// The tip of the nose stands out from the face under it and on both sides.
std::optional<float> find_nose(const HeadFront& head) {
  constexpr float lowest = 0.2f, highest = 0.55f, reach = 0.1f, least_relief = 0.035f;
  std::optional<float> nose_y;
  float foremost = -infinity;
  for (int i = 0; i < profile_steps; ++i) {
    const float share = std::lerp(lowest, highest, static_cast<float>(i) / profile_steps);
    const Vec2 point(head.middle_x, head.chin_y + share * head.height_m);
    const auto beside = [&](float x, float y) {
      return head.depth_at(point + Vec2(x, y) * (reach * head.height_m));
    };
    const float z = head.depth_at(point);
    const float around = std::max({beside(-1, 0), beside(1, 0), beside(0, -1)});
    if (z <= foremost || z - around < least_relief * head.height_m) continue;
    foremost = z;
    nose_y = point.y;
  }
  return nose_y;
}

/// The deepest narrow groove near where the mouth should be, which is where modelled lips meet.
std::optional<float> find_lips(const HeadFront& head, std::optional<float> nose_y) {
  constexpr float furthest = 0.09f, lip = 0.02f, least_depth = 0.005f;
  // Any higher, and it is the groove under the nose, unless it is as deep as an open mouth.
  constexpr float toward_nose = 0.33f, open_depth = 0.03f;
  std::optional<float> lips_y;
  float deepest = least_depth * head.height_m;
  for (int i = 0; i < profile_steps; ++i) {
    const float share = std::lerp(-furthest, furthest, static_cast<float>(i) / profile_steps);
    const float y = head.mouth_y + share * head.height_m;
    const auto z_at = [&](float above) {
      return head.depth_at({head.middle_x, y + above * head.height_m});
    };
    const float depth = std::min(z_at(-lip), z_at(lip)) - z_at(0);
    if (!std::isfinite(depth) || depth <= deepest) continue;
    const bool is_high = nose_y && y > std::lerp(head.mouth_y, *nose_y, toward_nose);
    if (is_high && depth < open_depth * head.height_m) continue;
    deepest = depth;
    lips_y = y;
  }
  return lips_y;
}

}  // namespace

float HeadFront::depth_at(Vec2 point) const {
  const Ray ray{Vec3(point, bounds.max.z + bounds.size().z + bounds.size().y), -axis_z};
  const std::optional<RayHit> hit = surface.nearest(ray);
  return hit ? ray.at(hit->t).z : -infinity;
}

std::optional<HeadFront> measure_head(const Scene& scene, NodeIndex head,
                                      const ReferencePose& reference) {
  const std::vector<SkinPoint> points =
      skin_points(shaped(scene), world_matrices(scene, reference.local));
  Bounds bounds;
  const std::vector<Triangle> triangles = head_triangles(scene, head, points, bounds);
  std::vector<Vec3> positions(points.size());
  std::ranges::transform(points, positions.begin(), &SkinPoint::position);
  if (triangles.empty()) return std::nullopt;

  const Vec3 joint = reference.world[head].translation;
  HeadFront front{RayCaster(positions, triangles), bounds, joint.x};
  if (std::isinf(front.depth_at({joint.x, bounds.centre().y}))) return std::nullopt;
  front.chin_y = find_chin(front, joint.z);
  front.height_m = std::min(bounds.max.y - front.chin_y, tallest_head * bounds.size().x);
  const std::optional<float> nose_y = find_nose(front);
  front.mouth_y = nose_y ? std::lerp(front.chin_y, *nose_y, mouth_to_nose)
                         : front.chin_y + mouth_to_crown * front.height_m;
  front.mouth_y = find_lips(front, nose_y).value_or(front.mouth_y);
  return front;
}

}  // namespace ossa::perform
