#include "ossa/body/morph/overlay.h"

#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"

namespace ossa::morphing {
namespace {

/// Faces are matched more finely than bodies: a lip is 8 mm high.
constexpr RegisterOptions finely{.coarse_m = 0.06f, .fine_m = 0.0075f};
/// The size at which a mesh that is no body is fitted: between a head and a coat.
constexpr float part_size_m = 0.5f;

std::optional<MorphBase> rigged_body(const Scene& scene) {
  const auto body = scene.skins.empty() ? std::nullopt : find_humanoid(scene).humanoid;
  if (!body) return std::nullopt;
  return morph_base(scene, *body, true);
}

struct Laid {
  Design design;
  FittedShape fit;
  WeldedMesh moved;
  MorphQuality quality;
};

Laid lay(const Scene& scene, const MorphBase& base, const Scene& onto, Warnings& warnings) {
  Laid laid{place_design(base, onto, {DesignHeight::Rule::base}, warnings), {}, base.mesh};
  const OuterSkin target(laid.design.mesh.positions, outer_triangles(laid.design.mesh));
  laid.fit = fit_design(scene, base, laid.design, target, finely);
  laid.moved.positions = laid.fit.surface;
  laid.quality = measure_fit(base, laid.design, target, laid.fit);
  return laid;
}

/// Centres a mesh, brings it to `part_size_m`, and returns the scale that took.
float normalise(WeldedMesh& mesh) {
  const Bounds bounds = bounds_of(mesh.positions);
  if (mesh.triangles.empty() || !(length(bounds.size()) > 0)) {
    fail("morphs can only be carried from one surface to another; give two meshes");
  }
  const float scale = part_size_m / length(bounds.size());
  for (Vec3& position : mesh.positions) position = scale * (position - bounds.centre());
  return scale;
}

void lay_plainly(const Scene& scene, const Scene& source, Overlay& overlay) {
  overlay.mesh = weld_scene(scene, overlay.world);
  overlay.source = weld_scene(source, overlay.source_world);
  overlay.to_world.assign(overlay.mesh.positions.size(), Mat3(1 / normalise(overlay.mesh)));
  overlay.source_to_stage = Mat3(normalise(overlay.source));
  overlay.source.positions = register_surface(overlay.source, overlay.mesh, finely);
}

std::vector<Vec3> pivot_moves(const Overlay& overlay, std::span<const Vec3> node_moves) {
  std::vector<Vec3> moves;
  for (const Segment& segment : overlay.source_body->segments) {
    moves.push_back(node_moves.empty() ? Vec3(0)
                                       : overlay.source_to_stage * node_moves[segment.node]);
  }
  return moves;
}

}  // namespace

Overlay lay_over(const Scene& scene, const Scene& source, Warnings& warnings) {
  Overlay overlay{.world = world_matrices(scene, bind_pose(scene).local),
                  .source_world = world_matrices(source, bind_pose(source).local),
                  .source_body = rigged_body(source),
                  .body = rigged_body(scene)};
  if (overlay.source_body) {
    Laid laid = lay(source, *overlay.source_body, scene, warnings);
    overlay.mesh = std::move(laid.design.mesh);
    overlay.to_world.assign(overlay.mesh.positions.size(), inverse(Mat3(laid.design.to_stage)));
    overlay.source = std::move(laid.moved);
    overlay.source_to_stage = Mat3(overlay.source_body->to_stage);
    overlay.source_pose = {std::move(laid.fit.pose.turns)};
    overlay.quality = std::move(laid.quality);
  } else if (overlay.body) {
    Laid laid = lay(scene, *overlay.body, source, warnings);
    overlay.mesh = std::move(laid.moved);
    for (VertexIndex v = 0; v < overlay.mesh.positions.size(); ++v) {
      overlay.to_world.push_back(
          inverse(skin_turn(*overlay.body, laid.fit.pose, v) * Mat3(overlay.body->to_stage)));
    }
    overlay.source = std::move(laid.design.mesh);
    overlay.source_to_stage = Mat3(laid.design.to_stage);
    overlay.quality = std::move(laid.quality);
  } else {
    lay_plainly(scene, source, overlay);
  }
  return overlay;
}

std::vector<Vec3> laid_moves(const Overlay& overlay, std::span<const Vec3> vertex_moves,
                             std::span<const Vec3> node_moves) {
  std::vector<Vec3> moves(vertex_moves.begin(), vertex_moves.end());
  for (Vec3& move : moves) move = overlay.source_to_stage * move;
  if (!overlay.source_body) return moves;
  // Skinning is linear in the skin and the pivots together, so it poses their changes too.
  return posed_skin(*overlay.source_body, moves, pivot_moves(overlay, node_moves),
                    overlay.source_pose);
}

std::vector<Vec3> carry_joints(const Overlay& overlay, const Scene& scene, const Scene& source,
                               std::span<const Vec3> node_moves, std::span<const Vec3> skin_moves) {
  if (!overlay.body) {
    std::vector<Vec3> moves(scene.nodes.size());
    const Mat3 to_world = overlay.to_world.front() * overlay.source_to_stage;
    for (std::size_t n = 0; n < moves.size(); ++n) {
      const Node& node = scene.nodes[n];
      const NodeIndex twin = node.kind == NodeKind::object ? none : find_node(source, node.name);
      if (node.parent != none) moves[n] = moves[node.parent];
      if (twin != none) moves[n] = to_world * node_moves[twin];
    }
    return moves;
  }
  const MorphBase& base = *overlay.body;
  const Mat3 to_stage(base.to_stage);
  std::vector<Vec3> skin = base.mesh.positions;
  for (std::size_t v = 0; v < skin.size(); ++v)
    skin[v] += to_stage * skin_moves[base.mesh.first[v]];
  const JointFollower follower(base, bounds_of(skin).size().y / base.height());
  std::vector<Vec3> pivots = follower.pivots(skin);
  if (overlay.source_body) {
    const std::vector<Vec3> moves =
        posed_pivots(*overlay.source_body, pivot_moves(overlay, node_moves), overlay.source_pose);
    for (int s = 0; s < std::ssize(pivots); ++s) {
      const int twin = overlay.source_body->segment_playing[base.segments[s].role];
      if (twin != none)
        pivots[s] = base.pivot(s) + to_stage * overlay.to_world.front() * moves[twin];
    }
    follower.place_trunk(pivots);
  }
  std::vector<Vec3> moves = follower.joints(scene, skin, pivots);
  for (std::size_t n = 0; n < moves.size(); ++n)
    moves[n] = inverse(to_stage) * (moves[n] - base.joints[n]);
  return moves;
}

}  // namespace ossa::morphing
