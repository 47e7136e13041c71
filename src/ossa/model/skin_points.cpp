#include "ossa/model/skin_points.h"

namespace ossa {

std::vector<SkinPoint> skin_points(const Scene& scene, std::span<const Mat4> world) {
  std::vector<SkinPoint> points;
  std::size_t count = 0;
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    for (const Surface& it : scene.meshes[node.mesh].surfaces) count += it.positions.size();
  }
  points.reserve(count);
  std::vector<Mat4> palette;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    if (node.mesh == none) continue;
    const Skin* skin = node.skin == none ? nullptr : &scene.skins[node.skin];
    palette.clear();
    for (std::size_t j = 0; skin != nullptr && j < skin->joints.size(); ++j) {
      palette.push_back(world[skin->joints[j]] * skin->inverse_binds[j]);
    }
    const std::vector<Surface>& surfaces = scene.meshes[node.mesh].surfaces;
    for (int s = 0; s < std::ssize(surfaces); ++s) {
      const Surface& surface = surfaces[s];
      const bool skinned = skin != nullptr && !surface.influences.empty();
      for (VertexIndex v = 0; v < surface.positions.size(); ++v) {
        const Vec3 modelled = surface.positions[v];
        SkinPoint& point = points.emplace_back(SkinPoint{modelled, n, n, s, v});
        if (!skinned) {
          point.position = transform_point(world[n], modelled);
          continue;
        }
        Vec3 sum(0);
        float largest = 0;
        for (const auto [joint, weight] : surface.influences.of(v)) {
          sum += weight * transform_point(palette[joint], modelled);
          if (weight > largest) point.owner = skin->joints[joint];
          largest = std::max(largest, weight);
        }
        if (largest > 0) point.position = sum;
      }
    }
  }
  return points;
}

}  // namespace ossa
