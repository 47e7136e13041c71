#include "ossa/body/morph/store.h"

#include "ossa/geometry/morph_target.h"
#include "ossa/model/morph_edit.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"

namespace ossa::morphing {
namespace {

/// Less than this is rounding, and is not stored.
constexpr float least_move_m = 2e-6f;

Vec3 solved(const Mat3& matrix, Vec3 result) {
  const Vec3 vector = inverse(matrix) * result;
  return is_finite(vector) ? vector : Vec3(0);
}

/// A node's move less its parent's, in the parent's space.
Vec3 local_move(const Scene& scene, std::span<const Mat4> world, std::span<const Vec3> moves,
                NodeIndex node) {
  const NodeIndex parent = scene.nodes[node].parent;
  return parent == none ? moves[node] : solved(Mat3(world[parent]), moves[node] - moves[parent]);
}

MorphIndex make_room(Scene& scene, const std::string& name) {
  const auto old = std::ranges::find(scene.morphs, name, &Morph::name);
  const MorphIndex index = old - scene.morphs.begin();
  if (old == scene.morphs.end()) scene.morphs.emplace_back();
  const std::vector<float> zeros(scene.morphs.size());
  for (Mesh& mesh : scene.meshes) freeze_morph(mesh, index, zeros);
  return index;
}

void add_stop(Scene& scene, MorphIndex index, float full_at, std::span<const Vec3> offsets,
              float least) {
  const MorphIndex added = add_morph(scene, {}, offsets, least);
  scene.morphs.pop_back();
  for (Mesh& mesh : scene.meshes) {
    for (MorphTarget& target : mesh.targets) {
      if (target.morph == added) target = {index, full_at};
    }
  }
}

std::vector<Vec3> node_moves_of(const MorphBase& base, const FittedShape& fit) {
  const Mat3 to_world = inverse(Mat3(base.to_stage));
  std::vector<Vec3> moves(fit.joints.size());
  for (std::size_t n = 0; n < moves.size(); ++n)
    moves[n] = to_world * (fit.joints[n] - base.joints[n]);
  return moves;
}

}  // namespace

std::vector<Mat3> mesh_to_world(const Scene& scene, std::span<const Mat4> world) {
  std::vector<Mat3> matrices;
  for (const SkinPoint& point : skin_points(scene, world)) {
    const Node& node = scene.nodes[point.node];
    const Influences& influences = scene.meshes[node.mesh].surfaces[point.surface].influences;
    if (node.skin == none || influences.empty()) {
      matrices.emplace_back(world[point.node]);
      continue;
    }
    const Skin& skin = scene.skins[node.skin];
    Mat3& sum = matrices.emplace_back(influences.of(point.vertex).empty() ? 1.0f : 0.0f);
    for (const auto [joint, weight] : influences.of(point.vertex)) {
      sum += weight * (Mat3(world[skin.joints[joint]]) * Mat3(skin.inverse_binds[joint]));
    }
  }
  return matrices;
}

void store_morph(Scene& scene, std::span<const Mat4> world, Morph morph,
                 std::span<const MorphStop> stops, std::span<const Vec3> node_moves) {
  morph.joint_offsets.clear();
  for (NodeIndex n = 0; n < std::ssize(node_moves); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (distance(node_moves[n], parent == none ? Vec3(0) : node_moves[parent]) > least_move_m) {
      morph.joint_offsets.push_back({n, local_move(scene, world, node_moves, n)});
    }
  }
  const MorphIndex index = make_room(scene, morph.name);
  scene.morphs[index] = std::move(morph);

  const std::vector<SkinPoint> points = skin_points(scene, world);
  const std::vector<Mat3> to_world = mesh_to_world(scene, world);
  for (const MorphStop& stop : stops) {
    std::vector<Vec3> offsets(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Node& node = scene.nodes[points[i].node];
      // A mesh without a skin is carried by its node, which the joint offsets have moved already.
      const bool carried = node.skin == none ||
                           scene.meshes[node.mesh].surfaces[points[i].surface].influences.empty();
      Vec3 move = stop.moves[i];
      if (carried && !node_moves.empty()) move -= stop.full_at * node_moves[points[i].node];
      if (length(move) > least_move_m) offsets[i] = solved(to_world[i], move);
    }
    add_stop(scene, index, stop.full_at, offsets, 0);
  }
}

void store_shape(Scene& scene, const MorphBase& base, const FittedShape& fit, std::string name) {
  const Mat3 to_world = inverse(Mat3(base.to_stage));
  MorphStop stop;
  for (const VertexIndex v : base.mesh.welded) {
    stop.moves.push_back(to_world * (fit.skin[v] - base.mesh.positions[v]));
  }
  store_morph(scene, base.world, {std::move(name), MorphKind::shape}, std::span(&stop, 1),
              node_moves_of(base, fit));
}

Clip pose_clip(const Scene& scene, const MorphBase& base, const FittedShape& fit,
               std::string name) {
  const Mat4 from_stage = inverse(base.to_stage);
  const std::vector<Vec3> pivots = posed_pivots(base, fit.pivots, fit.pose);
  const std::vector<Vec3> moves = node_moves_of(base, fit);
  std::vector<Mat4> posed = base.world;
  Clip clip{std::move(name)};
  for (NodeIndex n = 0; n < std::ssize(posed); ++n) {
    const Node& node = scene.nodes[n];
    const Mat4 parent = node.parent == none ? Mat4(1) : posed[node.parent];
    const int s = base.segment_of[n];
    if (s != none) {
      const Quat turn = fit.pose.turns[s];
      posed[n][3] += Vec4(moves[n], 0);
      posed[n] = from_stage * to_matrix({pivots[s] - turn * fit.pivots[s], turn}) * base.to_stage *
                 posed[n];
    }
    if (s == none && node.kind == NodeKind::object) continue;
    Transform local = to_transform(inverse(parent) * posed[n], node.rest.scale);
    // Keys suit the rest weights, and `set_shape` will add the offset again.
    local.translation -= local_move(scene, base.world, moves, n);
    clip.channels.push_back({n, Property::translation, vector_curve({0}, {&local.translation, 1})});
    clip.channels.push_back({n, Property::rotation, rotation_curve({0}, {&local.rotation, 1})});
  }
  return clip;
}

}  // namespace ossa::morphing
