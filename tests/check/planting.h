#pragma once

#include <functional>

#include "ossa/check/check.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/model/weights.h"
#include "support/bodies.h"
#include "support/expect.h"

namespace ossa {

// Ways to plant one defect in the walking mannequin, which passes every check.

inline const Scene& clean_walker() {
  static const Scene scene = walker();
  return scene;
}

inline CheckResult run_check(const Scene& scene, const std::string& name,
                             CheckOptions options = {}) {
  options.checks = {name};
  return check_scene(scene, options).front();
}

inline Vec3 joint_at(const Scene& scene, std::string_view name) {
  return world_transforms(scene, rest_pose(scene).local)[find_node(scene, name)].translation;
}

inline std::vector<SkinPoint> rest_points(const Scene& scene) {
  return skin_points(scene, world_matrices(scene, rest_pose(scene).local));
}

/// Lets `paint` change the weights of every vertex within `radius` of `centre`.
inline Scene repainted(Scene scene, Vec3 centre, float radius,
                       const std::function<void(Weights&)>& paint) {
  std::vector<Weights> weights = skin_weights(scene);
  const std::vector<SkinPoint> points = rest_points(scene);
  for (std::size_t v = 0; v < points.size(); ++v) {
    if (distance(points[v].position, centre) < radius) paint(weights[v]);
  }
  set_skin_weights(scene, weights);
  return scene;
}

/// Keys the node's rotation and translation at 30 fps through the first clip, as `change` has them.
inline Scene rekeyed(Scene scene, std::string_view name,
                     const std::function<void(float time_s, Transform& local)>& change) {
  const NodeIndex node = find_node(scene, name);
  Clip& clip = scene.clips.front();
  std::vector<float> times;
  std::vector<Quat> rotations;
  std::vector<Vec3> translations;
  for (int frame = 0; frame <= std::lround(30 * time_range(clip).end_s); ++frame) {
    Transform local = pose_at(scene, clip, times.emplace_back(frame / 30.0f))[node];
    change(times.back(), local);
    rotations.push_back(local.rotation);
    translations.push_back(local.translation);
  }
  std::erase_if(clip.channels, [&](const NodeChannel& it) { return it.node == node; });
  clip.channels.push_back({node, Property::rotation, rotation_curve(times, rotations)});
  clip.channels.push_back({node, Property::translation, vector_curve(times, translations)});
  return scene;
}

/// The left forearm rolls, hand and all, by up to `most_deg` at half a second.
inline Scene wrung(float most_deg) {
  const Vec3 along =
      unit(clean_walker().nodes[find_node(clean_walker(), "hand_l")].rest.translation);
  return rekeyed(clean_walker(), "lowerarm_l", [&](float time_s, Transform& local) {
    const float share = ease(0.5f, 0, std::abs(time_s - 0.5f));
    local.rotation *= turn_about(along, radians(most_deg) * share);
  });
}

}  // namespace ossa
