#include "ossa/check/twist_error.h"

#include "ossa/humanoid/segments.h"
#include "ossa/model/pose.h"
#include "ossa/model/shaped.h"
#include "ossa/model/skin_points.h"
#include "ossa/runtime/drive.h"

namespace ossa {
namespace {

/// In lengths of the forearm. Skin further from the bone than this is a sleeve's fold or a prop.
constexpr float reach = 0.5f;
/// Each counts equally, however many vertices the artist spent there.
constexpr int slices = 10;

std::vector<SkinPoint> with_hand_turned(const Scene& scene, const LimbSegment& forearm, Quat turn) {
  Pose local = rest_pose(scene).local;
  std::vector<Transform> world = world_transforms(scene, local);
  const NodeIndex hand = forearm.after;
  const NodeIndex parent = scene.nodes[hand].parent;
  local[hand].rotation =
      local_rotation(parent == none ? Transform() : world[parent], turn * world[hand].rotation);
  world = world_transforms(scene, local);
  drive_followers(forearm, read_turn(forearm, world), local, world);
  return skin_points(scene, world_matrices(scene, local));
}

}  // namespace

std::optional<ForearmResponse> measure_forearm(const Scene& scene, const Humanoid& body, Side side,
                                               float angle_rad) {
  const Limb limb = arm(side);
  const std::vector<LimbSegment> segments = limb_segments(scene, body);
  const auto forearm = std::ranges::find(segments, limb.lower, &LimbSegment::role);
  if (forearm == segments.end() || !body.has(limb.end)) return std::nullopt;
  const Transform elbow = world_transforms(scene, rest_pose(scene).local)[forearm->joint];
  const Vec3 span = transform_vector(elbow, forearm->span);
  const Vec3 axis = unit(span);
  const Scene baked = shaped(scene);
  const auto rest = with_hand_turned(baked, *forearm, Quat());
  const auto rolled = with_hand_turned(baked, *forearm, turn_about(axis, angle_rad));
  const auto bent =
      with_hand_turned(baked, *forearm, turn_about(any_perpendicular(axis), angle_rad));

  ForearmResponse response;
  std::array<std::vector<float>, slices> errors;
  std::vector<float> stations{0, 1};
  for (std::size_t v = 0; v < rest.size(); ++v) {
    const float along = dot(rest[v].position - elbow.translation, span) / dot(span, span);
    const Vec3 before = reject(rest[v].position - elbow.translation, axis);
    if (along < 0 || along >= 1 || length(before) > reach * length(span) || before == Vec3(0))
      continue;
    if (!descends_from(scene, rest[v].owner, body[limb.upper])) continue;
    const Vec3 after = reject(rolled[v].position - elbow.translation, axis);
    errors[static_cast<int>(along * slices)].push_back(angle_about(axis, before, after) -
                                                       along * angle_rad);
    stations.push_back(along);
    response.girth_lost = std::max(response.girth_lost, 1 - length(after) / length(before));
    if (along > 0.6f) continue;
    response.bend_felt_m =
        std::max(response.bend_felt_m, distance(bent[v].position, rest[v].position));
  }
  std::ranges::sort(stations);
  std::adjacent_difference(stations.begin(), stations.end(), stations.begin());
  response.widest_gap = std::ranges::max(stations);
  float squares = 0;
  int counted = 0;
  for (const std::vector<float>& slice : errors) {
    for (const float error : slice) squares += square(error) / slice.size();
    counted += slice.empty() ? 0 : 1;
  }
  if (counted == 0) return std::nullopt;
  response.twist_error_rad = std::sqrt(squares / counted);
  return response;
}

}  // namespace ossa
