#include "ossa/gear/garment/follow.h"

#include "ossa/gear/garment/dummy.h"
#include "ossa/gear/garment/pieces.h"

namespace ossa::tailoring {
namespace {

/// Between these gaps, cloth stops tilting with the skin: far out, a slight tilt is a long way.
constexpr float hugging_gap_m = 0.015f;
constexpr float loose_gap_m = 0.05f;

Transform shift_above(const RigidPiece& piece, Vec3 outward, std::span<const Vec3> from,
                      std::span<const Vec3> to) {
  const Vec3 mean = mean_at(to, piece.below) - mean_at(from, piece.below);
  float swelling = -infinity;
  for (const VertexIndex v : piece.below) {
    swelling = std::max(swelling, dot(to[v] - from[v], outward));
  }
  return {.translation = reject(mean, outward) + swelling * outward};
}

/// Each bone's rigid motion from the figure to the wearer.
std::vector<Transform> bone_motions(const Skeleton& bones, std::span<const Vec3> figure,
                                    const Wearer& wearer) {
  const std::vector<float> areas = vertex_areas(wearer.skin.positions, wearer.skin.triangles);
  std::vector<Transform> motions;
  std::vector<float> weights(areas.size());
  for (int b = 0; b < std::ssize(bones.bones); ++b) {
    for (std::size_t v = 0; v < areas.size(); ++v) {
      weights[v] = areas[v] * square(weight_of(bones.weights[v], b));
    }
    motions.push_back(best_similarity(figure, wearer.skin.positions, weights, false));
  }
  return motions;
}

void skin_all(std::span<Vec3> points, std::span<const Weights> weights,
              std::span<const Transform> motions) {
  for (std::size_t v = 0; v < points.size(); ++v) {
    // The inverse of skinning the wearer into the figure's pose, which undoes its pinching too.
    Mat4 posing(0);
    for (const auto [bone, weight] : weights[v])
      posing += weight * inverse(to_matrix(motions[bone]));
    const Vec3 moved = inverse(Mat3(posing)) * (points[v] - Vec3(posing[3]));
    if (is_finite(moved)) points[v] = moved;
  }
}

}  // namespace

std::vector<Vec3> follow_skin(const Cloth& cloth, std::span<const Vec3> positions,
                              std::span<const Triangle> skin_triangles, std::span<const Vec3> from,
                              std::span<const Vec3> to) {
  const std::vector<Vec3> old_outward = outward_of(cloth, vertex_normals(from, skin_triangles));
  const std::vector<Vec3> outward = outward_of(cloth, vertex_normals(to, skin_triangles));
  std::vector<Vec3> moves(positions.size());
  for (std::size_t v = 0; v < moves.size(); ++v) {
    const SkinAnchor& anchor = cloth.anchors[v];
    const Vec3 height = positions[v] - anchor.at.in(from);
    const float hugs = ease(loose_gap_m, hugging_gap_m, anchor.gap / cloth.size);
    moves[v] = anchor.at.in(to)-anchor.at.in(from) +
               hugs * (turn_between(old_outward[v], outward[v]) * height - height);
  }
  std::vector<Vec3> moved = cloth.soften(moves);
  for (std::size_t v = 0; v < moved.size(); ++v) moved[v] += positions[v];

  for (const RigidPiece& piece : cloth.rigid) {
    const Transform motion =
        piece.below.empty()
            ? best_similarity(picked(positions, piece.vertices), picked(moved, piece.vertices), {},
                              piece.wraps)
            : shift_above(piece, unit(mean_at(old_outward, piece.vertices)), from, to);
    for (const VertexIndex v : piece.vertices) moved[v] = transform_point(motion, positions[v]);
  }
  return moved;
}

void carry_over(GearItem& item, std::vector<Vec3> figure, const Wearer& wearer) {
  const Skeleton bones = skeleton_of(wearer);
  const std::vector<Triangle>& triangles = wearer.skin.triangles;
  std::vector<Vec3>& points = item.shape.positions;

  std::vector<float> trunk = vertex_areas(wearer.skin.positions, triangles);
  for (std::size_t v = 0; v < trunk.size(); ++v) {
    if (side_of(bones.bones[heaviest_joint(bones.weights[v])].role)) trunk[v] *= 1e-3f;
  }
  const Transform placing = best_similarity(figure, wearer.skin.positions, trunk);
  transform_all(placing, figure);
  transform_all(placing, points);

  const Cloth cloth = cloth_on(OuterSkin(figure, triangles), item, wearer.size());
  const std::vector<Transform> motions = bone_motions(bones, figure, wearer);
  skin_all(points, cloth_weights(cloth, bones.weights), motions);
  skin_all(figure, bones.weights, motions);
  points = follow_skin(cloth, points, triangles, figure, wearer.skin.positions);
}

}  // namespace ossa::tailoring
