#include "ossa/rig/weights/sources.h"

#include "ossa/base/parallel.h"
#include "ossa/rig/weights/territory.h"

namespace ossa::binding {
namespace {

/// Bones beyond the nearest few are not looked at.
constexpr std::size_t most_claims = 6;
/// A bone that lies on the outer side of the skin counts as this many times as far.
constexpr float outward_penalty = 2;
/// Skin that is `limb_radius` of the figure's size from its bone has this heat over its distance
/// squared. Artists blend a little further on thin parts, for their girth, than on thick ones.
constexpr float limb_heat = 3.5f;
constexpr float limb_radius = 0.04f;
constexpr float girth_power = 0.6f;
/// The heat that is left to a vertex with no clear way to a bone: its neighbours decide.
constexpr float doubtful_heat = 0.05f;
/// The thickest cloth, over its distance from the bone.
constexpr float lining_depth = 0.3f;

/// A skirt has the far leg well behind it: the cosine to its inward normal is above this.
constexpr float squarely = 0.6f;

/// What lies along the line from a vertex to a bone.
struct Sight {
  float facing = 0;          ///< Its cosine with the normal; above zero it sets out through air.
  bool crosses_gap = false;  ///< It enters the vertex's own shell, so it has been outside.
  bool covered = false;      ///< It passes through another shell.

  bool outward() const { return facing > 0.1f; }
};

class Survey {
 public:
  Survey(const Figure& figure, std::span<const Bone> bones, const std::vector<bool>& is_loose)
      : figure_(figure),
        mesh_(figure.mesh),
        bones_(bones),
        territories_(bones),
        is_loose_(is_loose),
        normals_(vertex_normals(mesh_.positions, mesh_.triangles)),
        claims_(normals_.size()) {
    parallel_blocks(claims_.size(), 512, [&](std::size_t begin, std::size_t end) {
      for (std::size_t v = begin; v < end; ++v) claims_[v] = best_claims(v);
    });
    orient_shells();
  }

  /// The vertex's source, and whether it faces its bone as a lining does.
  std::pair<Source, bool> source_of(VertexIndex v) const {
    const Claim& nearest = claims_[v].front();
    const auto [claim, sight] = best_in_sight(v);
    Source source{.bone = claim.bone,
                  .distance = std::max(claim.distance, 1e-3f * mesh_.size),
                  .is_bare = !sight.crosses_gap && !sight.covered};
    source.heat = limb_heat / square(source.distance) *
                  std::pow(source.distance / (limb_radius * mesh_.size), girth_power);
    if (claim.cost > nearest.cost)
      source.heat *= std::max(square(nearest.cost / claim.cost), doubtful_heat);
    if (sight.crosses_gap || sight.outward()) source.heat *= doubtful_heat;
    source.shares = {{claim.bone, 1}};
    const JointWeight across =
        territories_.across_joint(claim.bone, mesh_.positions[v], source.distance);
    add_weight(source.shares, claim.bone, -across.weight);
    add_weight(source.shares, across.joint, across.weight);
    share_with_other_leg(v, source);
    return {std::move(source), sight.outward()};
  }

  /// The vertex on the other face of a thin wall, if there is one.
  std::optional<VertexIndex> behind(VertexIndex v, float within) const {
    if (normals_[v] == Vec3(0)) return std::nullopt;
    const auto hit = figure_.rays.nearest({mesh_.positions[v], -normals_[v], 0, within},
                                          [&](const RayHit& it) { return is_own_wall(v, it); });
    if (!hit) return std::nullopt;
    return std::ranges::min(mesh_.triangles[hit->triangle], {}, [&](VertexIndex it) {
      return distance(mesh_.positions[it], mesh_.positions[v]);
    });
  }

 private:
  /// Cheapest first.
  std::vector<Claim> best_claims(VertexIndex v) const {
    const bool loose = !is_loose_.empty() && is_loose_[mesh_.shells.of_vertex[v]];
    std::vector<Claim> all;
    all.reserve(bones_.size());
    for (BoneIndex b = 0; b < std::ssize(bones_); ++b) {
      if (bones_[b].duty == Duty::body || (loose && bones_[b].duty == Duty::spring)) {
        all.push_back(territories_.claim(b, mesh_.positions[v]));
      }
    }
    const auto last = all.begin() + std::min(all.size(), most_claims);
    std::ranges::partial_sort(all, last, {},
                              [](const Claim& it) { return std::pair(it.cost, it.bone); });
    return {all.begin(), last};
  }

  /// A shell that mostly faces the skeleton is wound the wrong way.
  void orient_shells() {
    volumes_.resize(mesh_.shells.count);
    for (std::size_t v = 0; v < normals_.size(); ++v) {
      volumes_[mesh_.shells.of_vertex[v]] +=
          mesh_.areas[v] * dot(normals_[v], mesh_.positions[v] - claims_[v].front().point);
    }
    for (std::size_t v = 0; v < normals_.size(); ++v) {
      if (is_inside_out(v)) normals_[v] *= -1;
    }
  }
  bool is_inside_out(VertexIndex v) const { return volumes_[mesh_.shells.of_vertex[v]] < 0; }

  bool is_own(VertexIndex v, const RayHit& hit) const {
    return mesh_.shells.of_vertex[mesh_.triangles[hit.triangle][0]] == mesh_.shells.of_vertex[v];
  }
  /// Whether the hit is on the vertex's shell, and not on one of its own triangles.
  bool is_own_wall(VertexIndex v, const RayHit& hit) const {
    return is_own(v, hit) && std::ranges::count(mesh_.triangles[hit.triangle], v) == 0;
  }

  Ray ray_to(VertexIndex v, const Claim& claim) const {
    return {mesh_.positions[v], claim.point - mesh_.positions[v], 1e-3f, 1};
  }

  Sight look(VertexIndex v, const Claim& claim) const {
    const Ray ray = ray_to(v, claim);
    Sight sight{.facing = dot(normals_[v], unit(ray.direction))};
    if (!figure_.rays.blocked(ray)) return sight;
    sight.crosses_gap = figure_.rays.blocked(
        ray, [&](const RayHit& it) { return it.front != is_inside_out(v) && is_own_wall(v, it); });
    sight.covered = figure_.rays.blocked(ray, [&](const RayHit& it) { return !is_own(v, it); });
    return sight;
  }

  /// Air on the way counts twice. If every way crosses a gap, the nearest is returned.
  std::pair<Claim, Sight> best_in_sight(VertexIndex v) const {
    std::pair best(claims_[v].front(), Sight{.crosses_gap = true});
    float least = infinity;
    for (const Claim& claim : claims_[v]) {
      if (claim.cost >= least) break;
      const Sight sight = look(v, claim);
      if (sight.crosses_gap) continue;
      const float cost = claim.cost * (sight.outward() ? outward_penalty : 1) +
                         length_outside(figure_.solid, mesh_.positions[v], claim.point);
      if (cost >= least) continue;
      least = cost;
      best = {claim, sight};
    }
    return best;
  }

  /// Cloth that goes round both legs has both on its inner side, with no more of itself between
  /// than a lining. A trouser leg has not.
  void share_with_other_leg(VertexIndex v, Source& source) const {
    if (bones_[source.bone].other_leg == none) return;
    const Claim other = territories_.claim(bones_[source.bone].other_leg, mesh_.positions[v]);
    const Ray ray = ray_to(v, other);
    if (dot(normals_[v], unit(ray.direction)) > -squarely) return;
    const auto is_wall = [&](const RayHit& it) {
      const bool leaves_lining =
          it.front == is_inside_out(v) && it.t * other.distance < lining_depth * source.distance;
      return is_own_wall(v, it) && !leaves_lining;
    };
    if (figure_.rays.blocked(ray, is_wall)) return;
    source.other_leg_share = 1 / (1 + square(other.distance / source.distance));
    for (const auto [bone, share] : Weights(source.shares)) {
      if (bones_[bone].other_leg == none) continue;
      add_weight(source.shares, bone, -share * source.other_leg_share);
      add_weight(source.shares, bones_[bone].other_leg, share * source.other_leg_share);
    }
  }

  const Figure& figure_;
  const Proxy& mesh_;
  std::span<const Bone> bones_;
  Territories territories_;
  const std::vector<bool>& is_loose_;
  std::vector<Vec3> normals_;  ///< Outward, however a shell is wound.
  std::vector<std::vector<Claim>> claims_;
  std::vector<float> volumes_;  ///< Between each shell and the skeleton, signed by its winding.
};

}  // namespace

std::vector<Source> find_sources(const Figure& figure, std::span<const Bone> bones,
                                 const std::vector<bool>& is_loose) {
  const Survey survey(figure, bones, is_loose);
  std::vector<std::pair<Source, bool>> found(figure.mesh.positions.size());
  parallel_blocks(found.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) found[v] = survey.source_of(v);
  });
  // A lining must move with the cloth that it lines.
  std::vector<Source> sources(found.size());
  parallel_blocks(found.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) {
      const auto& [source, is_lining] = found[v];
      const auto outer =
          is_lining ? survey.behind(v, lining_depth * source.distance) : std::nullopt;
      sources[v] = outer ? found[*outer].first : source;
    }
  });
  return sources;
}

}  // namespace ossa::binding
