#include "ossa/check/resting_skin.h"

#include "ossa/geometry/weld.h"
#include "ossa/humanoid/stance.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/runtime/skin.h"

namespace ossa {
namespace {

Pose neutral_pose(const Scene& scene, const Humanoid* body) {
  const auto is_stance = [&](const Pose& pose) {
    return upright_turn(*body, world_transforms(scene, pose)).has_value();
  };
  Pose rest = rest_pose(scene).local;
  if (body == nullptr || is_stance(rest)) return rest;
  Pose bound = bind_pose(scene).local;
  return is_stance(bound) ? bound : rest;
}

}  // namespace

RestingSkin resting_skin(const Scene& scene, const Humanoid* body) {
  const Pose pose = neutral_pose(scene, body);
  const std::vector<Mat4> matrices = world_matrices(scene, pose);
  RestingSkin skin{.world = world_transforms(scene, pose), .triangles = scene_triangles(scene)};
  for (const SkinPoint& point : skin_points(scene, matrices)) skin.owners.push_back(point.owner);
  skin.points.resize(skin.owners.size());
  Skinner(scene).deform(matrices, morph_weights_at(scene, nullptr, 0), skin.points);
  return skin;
}

}  // namespace ossa
