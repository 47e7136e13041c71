#include "ossa/geometry/nearest.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/pose.h"
#include "ossa/model/shape.h"
#include "ossa/model/skin_points.h"
#include "ossa/rig/sockets.h"

namespace ossa {
namespace {

/// Ties each socket to the nearest point of the skin. That is linear in the vertices, so a mix of
/// shapes moves a socket by the mix of their offsets.
class SocketTies {
 public:
  explicit SocketTies(const Scene& scene)
      : scene_(scene), world_(world_matrices(scene, bind_pose(scene).local)) {
    if (std::ranges::none_of(scene.nodes, &Node::is_socket)) return;
    Scene shaped = scene;
    bake_shape(shaped);
    points_ = skin_points(shaped, world_);
    std::vector<Triangle> triangles = scene_triangles(scene);
    // Props and gear take no part in the body's shapes.
    std::erase_if(triangles, [&](const Triangle& triangle) {
      const Node& node = scene.nodes[points_[triangle[0]].node];
      return (node.skin == none && !scene.skins.empty()) || scene.meshes[node.mesh].wear;
    });
    if (triangles.empty()) return;
    std::vector<Vec3> positions(points_.size());
    std::ranges::transform(points_, positions.begin(), &SkinPoint::position);
    const NearestSurface nearest(positions, triangles);
    for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
      if (!scene.nodes[n].is_socket || scene.nodes[n].parent == none) continue;
      const std::optional<NearestPoint> point = nearest.to(Vec3(world_[n][3]));
      if (point) ties_.push_back({n, triangles[point->triangle], point->weights});
    }
  }

  /// `shift_of(v)` is how far a vertex moves in the world.
  template <class ShiftOf>
  std::vector<JointOffset> offsets(const ShiftOf& shift_of,
                                   std::span<const JointOffset> joints) const {
    std::vector<JointOffset> found;
    for (const auto& [socket, corners, weights] : ties_) {
      const NodeIndex parent = scene_.nodes[socket].parent;
      Vec3 shift(0);
      for (int i = 0; i < 3; ++i) shift += weights[i] * shift_of(corners[i]);
      for (const auto& [joint, offset] : joints) {
        if (!descends_from(scene_, parent, joint)) continue;
        const NodeIndex above = scene_.nodes[joint].parent;
        shift -= above == none ? offset : Mat3(world_[above]) * offset;
      }
      if (shift != Vec3(0)) found.push_back({socket, inverse(Mat3(world_[parent])) * shift});
    }
    return found;
  }

  Vec3 morph_shift(VertexIndex v, MorphIndex morph) const {
    const SkinPoint& point = points_[v];
    const Node& node = scene_.nodes[point.node];
    const Mesh& mesh = scene_.meshes[node.mesh];
    std::vector<float> morph_weights(scene_.morphs.size());
    morph_weights[morph] = 1;
    std::vector<float> weights(mesh.targets.size());
    target_weights(mesh, morph_weights, weights);
    const Surface& surface = mesh.surfaces[point.surface];
    Vec3 delta(0);
    for (std::size_t t = 0; t < weights.size(); ++t) {
      const MorphDeltas& deltas = surface.deltas[t];
      const VertexIndex* row = std::ranges::lower_bound(deltas.vertices, point.vertex);
      if (row == deltas.vertices.end() || *row != point.vertex) continue;
      delta += weights[t] * deltas.positions[row - deltas.vertices.begin()];
    }
    if (point.owner == point.node) return Mat3(world_[point.node]) * delta;
    const Skin& skin = scene_.skins[node.skin];
    const auto slot = std::ranges::find(skin.joints, point.owner) - skin.joints.begin();
    return Mat3(world_[point.owner] * skin.inverse_binds[slot]) * delta;
  }

 private:
  struct Tie {
    NodeIndex socket = none;
    Triangle corners;
    Vec3 weights;
  };

  const Scene& scene_;
  std::vector<Mat4> world_;
  std::vector<SkinPoint> points_;
  std::vector<Tie> ties_;
};

}  // namespace

void record_socket_offsets(Scene& scene) {
  if (std::ranges::count(scene.morphs, MorphKind::shape, &Morph::kind) == 0) return;
  const SocketTies ties(scene);
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    if (scene.morphs[m].kind != MorphKind::shape) continue;
    std::vector<JointOffset>& offsets = scene.morphs[m].joint_offsets;
    std::erase_if(offsets, [&](const JointOffset& it) { return scene.nodes[it.node].is_socket; });
    const auto shift_of = [&](VertexIndex v) { return ties.morph_shift(v, m); };
    std::ranges::copy(ties.offsets(shift_of, offsets), std::back_inserter(offsets));
  }
}

std::vector<JointOffset> socket_offsets(const Scene& scene, std::span<const Vec3> shifts,
                                        std::span<const JointOffset> joints) {
  return SocketTies(scene).offsets([&](VertexIndex v) { return shifts[v]; }, joints);
}

}  // namespace ossa
