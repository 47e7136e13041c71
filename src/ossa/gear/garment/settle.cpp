#include "ossa/gear/garment/settle.h"

#include "ossa/base/parallel.h"
#include "ossa/gear/garment/pieces.h"

namespace ossa::tailoring {
namespace {

constexpr int rounds = 4;
constexpr float deepest_cloth_m = 0.06f;
constexpr float good_enough = 0.15f;  ///< Of the clearance.
constexpr float rounding_m = 0.006f;  ///< Takes the point off each cone of lift.
/// Between its vertices, cloth may sag to this share of the clearance.
constexpr float sag = 0.6f;
constexpr float most_growth = 0.15f;  ///< Of a rigid piece that wraps, in one round.

/// Whether an offset is mostly along a normal. If not, it passes the edge of the surface.
bool is_straight_over(Vec3 offset, Vec3 normal, float slack) {
  return length(reject(offset, normal)) < 0.7f * std::abs(dot(offset, normal)) + slack;
}

struct Settling {
  const Cloth& cloth;
  std::vector<Vec3>& positions;
  std::span<const Vec3> outward;
  const OuterSkin& under;
  const SettleOptions& options;

  float clearance() const { return options.clearance_m * cloth.size; }
  float slack() const { return 0.001f * cloth.size; }

  float lift_of_vertex(std::size_t v) const {
    const float reach = deepest_cloth_m * cloth.size;
    const auto faces_out = [&](const NearestPoint& it) {
      return dot(under.normal_at(it), outward[v]) > 0.2f;
    };
    auto found = under.nearest.to(positions[v], reach);
    if (found && !faces_out(*found)) {
      const bool outside = dot(positions[v] - found->position, under.normal_at(*found)) > 0;
      found = under.nearest.to(positions[v], outside ? clearance() : reach, faces_out);
    }
    if (!found) return 0;
    const Vec3 normal = under.normal_at(*found);
    const Vec3 offset = positions[v] - found->position;
    if (!is_straight_over(offset, normal, slack())) return 0;
    return (clearance() - dot(offset, normal)) / std::max(dot(normal, outward[v]), 0.7f);
  }

  /// Bumps that come through between the cloth's vertices.
  void add_bumps(std::vector<float>& lifts) const {
    const NearestSurface sheet(positions, cloth.triangles);
    std::vector<std::pair<std::uint32_t, float>> bumps(under.positions.size());
    parallel_blocks(bumps.size(), 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t v = begin; v < end; ++v) {
        const auto found = sheet.to(under.positions[v], options.deepest_bump_m * cloth.size);
        if (!found) continue;
        const Vec3 way = blend(outward, cloth.triangles[found->triangle], found->weights);
        const Vec3 offset = found->position - under.positions[v];
        if (dot(way, under.normals[v]) < 0.5f || !is_straight_over(offset, way, slack())) continue;
        bumps[v] = {found->triangle, sag * clearance() - dot(offset, way)};
      }
    });
    for (const auto [triangle, lift] : bumps) raise(lifts, cloth.triangles[triangle], lift);
  }

  static void raise(std::vector<float>& lifts, const Triangle& corners, float lift) {
    for (const VertexIndex v : corners) lifts[v] = std::max(lifts[v], lift);
  }

  /// A sheet rises as far as the one below would otherwise come through it.
  void add_overlaps(std::vector<float>& lifts) const {
    const auto lift_at = [&](const MeshPoint& at) {
      return morphing::interpolate(lifts, at.corners, at.shares);
    };
    for (const auto& [upper, lower, apart] : cloth.overlaps) {
      const float height = dot(upper.in(positions)-lower.in(positions), upper.in(outward));
      const float wanted = apart - height + lift_at(lower);
      if (wanted > lift_at(upper)) raise(lifts, upper.corners, std::min(wanted, 5 * clearance()));
    }
  }

  std::vector<float> least_lifts() const {
    std::vector<float> lifts(positions.size());
    parallel_blocks(lifts.size(), 512, [&](std::size_t begin, std::size_t end) {
      for (std::size_t v = begin; v < end; ++v) lifts[v] = std::max(lift_of_vertex(v), 0.0f);
    });
    add_bumps(lifts);
    return lifts;
  }

  void move_rigid(const RigidPiece& piece, std::span<const float> lifts,
                  std::span<Vec3> moves) const {
    const Vec3 centre = mean_at(positions, piece.vertices);
    const Vec3 direction = unit(mean_at(outward, piece.vertices));
    float most = 0;
    for (const VertexIndex v : piece.vertices) {
      const float radius = std::max(distance(positions[v], centre), slack());
      most = std::max(most, piece.wraps ? std::min(lifts[v] / radius, most_growth) : lifts[v]);
    }
    for (const VertexIndex v : piece.vertices) {
      moves[v] = most * (piece.wraps ? positions[v] - centre : direction);
    }
  }
};

}  // namespace

void settle(const Cloth& cloth, std::vector<Vec3>& positions, std::span<const Vec3> outward,
            const OuterSkin& under, const SettleOptions& options) {
  const Settling settling{cloth, positions, outward, under, options};
  std::optional<Blur> round_off;
  for (int round = 0; round < rounds; ++round) {
    std::vector<float> lifts = settling.least_lifts();
    if (std::ranges::max(lifts) < good_enough * settling.clearance()) return;
    raise_cones(cloth, options.slope, lifts);
    settling.add_overlaps(lifts);
    raise_cones(cloth, options.slope, lifts);
    std::vector<Vec3> moves(lifts.size());
    for (std::size_t v = 0; v < moves.size(); ++v) moves[v] = lifts[v] * outward[v];
    if (!round_off) round_off.emplace(cloth.graph, rounding_m * cloth.size);
    if (round + 1 < rounds) moves = (*round_off)(moves);
    for (const RigidPiece& piece : cloth.rigid) settling.move_rigid(piece, lifts, moves);
    for (std::size_t v = 0; v < moves.size(); ++v) positions[v] += moves[v];
  }
}

}  // namespace ossa::tailoring
