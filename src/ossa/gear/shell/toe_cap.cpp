#include "ossa/gear/shell/toe_cap.h"

#include "ossa/gear/shell/coverage.h"

namespace ossa::tailoring {
namespace {

constexpr float ball_share = 0.66f;  ///< From heel to tip: just behind where any toe begins.
constexpr std::size_t fewest_for_toes = 100;
constexpr int hull_faces = 300;

/// A convex shape about a centre: the points `p` with `dot(p - centre, face) <= 1` for every face.
struct Hull {
  Vec3 centre;
  std::vector<Vec3> faces;

  Vec3 projected(Vec3 point) const {
    float out = 1e-6f;
    for (const Vec3 face : faces) out = std::max(out, dot(point - centre, face));
    return centre + (point - centre) / out;
  }
};

/// It is open at the back, and centred a little behind the ring.
Hull hull_of(std::span<const Vec3> points, std::size_t toe_count, Vec3 forward) {
  const Bounds ring = morphing::bounds_of(points.subspan(toe_count));
  Hull hull{ring.centre() - 0.3f * length(ring.size()) * forward};
  const Quat turn = turn_between(axis_z, forward);
  for (int i = 0; i < hull_faces; ++i) {
    const float z = (i + 0.5f) / hull_faces;
    const float angle = 2 * pi * std::numbers::phi_v<float> * i;
    const Vec3 normal =
        turn * Vec3(std::sqrt(1 - z * z) * Vec2(std::cos(angle), std::sin(angle)), z);
    float reach = 1e-6f;
    for (const Vec3 point : points) reach = std::max(reach, dot(point - hull.centre, normal));
    hull.faces.push_back(normal / reach);
  }
  return hull;
}

std::vector<VertexIndex> toes_of(const Wearer& wearer, const Skeleton& skeleton, Side side) {
  const std::vector<float> foot = weight_on(skeleton, [&](Role it) { return it == leg(side).end; });
  const auto ahead = [&](VertexIndex v) {
    return dot(wearer.skin.positions[v], wearer.facing * axis_z);
  };
  std::vector<VertexIndex> toes;
  for (VertexIndex v = 0; v < foot.size(); ++v) {
    if (foot[v] > 0.5f) toes.push_back(v);
  }
  if (toes.empty()) return toes;
  const auto [heel, tip] = std::ranges::minmax(toes, {}, ahead);
  const float ball = std::lerp(ahead(heel), ahead(tip), ball_share);
  std::erase_if(toes, [&](VertexIndex v) { return ahead(v) < ball; });
  return toes;
}

}  // namespace

std::optional<ToeCap> ToeCap::of(const Wearer& wearer, const Skeleton& skeleton, Side side,
                                 std::span<const float> coverage) {
  ToeCap cap;
  cap.forward_ = wearer.facing * axis_z;
  cap.vertices_ = toes_of(wearer, skeleton, side);
  cap.toe_count_ = cap.vertices_.size();
  if (cap.toe_count_ < fewest_for_toes ||
      std::ranges::any_of(cap.vertices_, [&](VertexIndex v) { return coverage[v] <= 0; })) {
    return std::nullopt;
  }
  std::vector<SurfaceGraph::Edge> edges;
  for (Triangle t : wearer.skin.triangles) {
    if (std::ranges::none_of(t, [&](VertexIndex v) { return cap.holds(v); })) continue;
    for (VertexIndex& v : t) {
      const VertexIndex own = std::ranges::find(cap.vertices_, v) - cap.vertices_.begin();
      if (own == cap.vertices_.size()) cap.vertices_.push_back(v);
      v = own;
    }
    edges.insert(edges.end(), {{t[0], t[1], 1}, {t[1], t[2], 1}, {t[2], t[0], 1}});
  }
  if (cap.vertices_.size() == cap.toe_count_) return std::nullopt;
  // With the ring pinned and the rest free, even weights give a disc without folds (Tutte 1963).
  const SurfaceGraph graph{std::move(edges), std::vector(cap.vertices_.size(), 1.0)};
  std::vector<float> radii(cap.toe_count_, 1e6f);
  radii.resize(cap.vertices_.size(), 1e-6f);
  cap.flatten_.emplace(graph, radii);
  return cap;
}

void ToeCap::apply(std::vector<Vec3>& skin) const {
  const std::vector<Vec3> points = picked(skin, vertices_);
  const Hull hull = hull_of(points, toe_count_, forward_);
  const std::vector<Vec3> flat = (*flatten_)(points);
  for (std::size_t i = 0; i < toe_count_; ++i) skin[vertices_[i]] = hull.projected(flat[i]);
}

}  // namespace ossa::tailoring
