#include "ossa/base/parallel.h"
#include "ossa/geometry/nearest.h"
#include "ossa/rig/weights/diffuse.h"
#include "ossa/rig/weights/pieces.h"

namespace ossa::binding {
namespace {

// Gaps between layers, over the outer one's distance from its bone.
constexpr float touching = 0.2f;    ///< Up to which a piece follows one that it merely meets.
constexpr float lying_over = 0.5f;  ///< Up to which it follows one that it covers.
constexpr float least_gap = 0.05f;  ///< Added to each, so that no heat is infinite.
/// The heat of the skin beneath, over the gap squared: far more than a bone's where they touch.
constexpr float skin_heat = 2;
/// Cloth that the other leg has this share of hangs free of the nearer one.
constexpr float free_skirt_share = 0.2f;

class Layering {
 public:
  Layering(const Proxy& mesh, std::span<const Bone> bones, std::span<const Source> sources,
           std::span<const Piece> pieces)
      : mesh_(mesh),
        bones_(bones),
        sources_(sources),
        pieces_(pieces),
        base_triangles_(triangles_to_follow()),
        base_(mesh.positions, base_triangles_),
        solved_(pieces.size()),
        weights_(mesh.positions.size()) {}

  std::vector<Weights> solve() && {
    std::vector<int> order(pieces_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int p) {
      return std::pair(pieces_[p].is_base, pieces_[p].bare_area);
    });
    const auto bases = std::ranges::count(pieces_, true, &Piece::is_base);
    for (const int p : std::span(order).first(bases)) {
      solve_piece(pieces_[p], p != order.front());
      solved_[p] = true;
    }
    parallel_for(order.size() - bases,
                 [&](std::size_t i) { solve_piece(pieces_[order[bases + i]], true); });
    return std::move(weights_);
  }

 private:
  std::vector<Triangle> triangles_to_follow() const {
    std::vector<Triangle> triangles;
    for (const Triangle& triangle : mesh_.triangles) {
      const Piece& piece = pieces_[mesh_.shells.of_vertex[triangle[0]]];
      if (piece.is_base && piece.owner == none) triangles.push_back(triangle);
    }
    return triangles;
  }

  /// The nearest finished skin that belongs to the same part of the body, so that a cuff does not
  /// follow the hip that it brushes.
  std::optional<NearestPoint> skin_under(VertexIndex v, float within) const {
    return base_.to(mesh_.positions[v], within, [&](const NearestPoint& it) {
      const Triangle& triangle = base_triangles_[it.triangle];
      return solved_[mesh_.shells.of_vertex[triangle[0]]] &&
             std::ranges::any_of(triangle, [&](VertexIndex corner) {
               return adjoin(bones_, sources_[corner].bone, sources_[v].bone);
             });
    });
  }

  /// Sets what one vertex is drawn to, and returns how strongly.
  float aim(const Piece& piece, VertexIndex v, bool follows, Weights& target) const {
    const Source& source = sources_[v];
    const bool on_spring = bones_[source.bone].duty == Duty::spring;
    if (piece.owner != none && !on_spring) {
      target = {{piece.owner, 1}};
      return source.heat;
    }
    target = source.shares;
    if (!follows || on_spring) return source.heat;
    const float within = source.distance * (source.is_bare ? touching : lying_over);
    const auto under = skin_under(v, within);
    if (!under) return source.heat;
    float pull = skin_heat * ease(within, 0, under->distance) /
                 square(under->distance + least_gap * source.distance);
    pull *= ease(free_skirt_share, 0, source.other_leg_share);
    const float heat = source.heat + pull;
    for (JointWeight& it : target) it.weight *= source.heat / heat;
    add_weights(target, mix_corners(weights_, base_triangles_[under->triangle], under->weights),
                pull / heat);
    return heat;
  }

  void solve_piece(const Piece& piece, bool follows) {
    const std::size_t count = piece.vertices.size();
    std::vector<Vec3> positions(count);
    std::vector<float> heats(count);
    std::vector<Weights> targets(count);
    parallel_blocks(count, 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const VertexIndex v = piece.vertices[i];
        positions[i] = mesh_.positions[v];
        heats[i] = mesh_.areas[v] *
                   aim(piece, v, follows && !(piece.is_base && piece.is_rigid), targets[i]);
      }
    });
    if (piece.is_rigid) {
      Weights mean;
      for (std::size_t i = 0; i < count; ++i) add_weights(mean, targets[i], heats[i]);
      keep_heaviest(mean, piece.is_base ? 1 : usual_influences);
      for (const VertexIndex v : piece.vertices) weights_[v] = mean;
      return;
    }
    std::vector<Weights> solved = diffuse(positions, piece.triangles, heats, targets);
    for (std::size_t i = 0; i < count; ++i) weights_[piece.vertices[i]] = std::move(solved[i]);
  }

  const Proxy& mesh_;
  std::span<const Bone> bones_;
  std::span<const Source> sources_;
  std::span<const Piece> pieces_;
  std::vector<Triangle> base_triangles_;
  NearestSurface base_;
  std::vector<bool> solved_;
  std::vector<Weights> weights_;
};

}  // namespace

std::vector<Weights> solve_pieces(const Proxy& mesh, std::span<const Bone> bones,
                                  std::span<const Source> sources, std::span<const Piece> pieces) {
  return Layering(mesh, bones, sources, pieces).solve();
}

}  // namespace ossa::binding
