#include "ossa/body/morph/matching.h"

#include "ossa/base/parallel.h"
#include "ossa/geometry/topology.h"

namespace ossa::morphing {
namespace {

/// The cosine of the largest angle between surfaces that match.
constexpr float least_agreement = 0.3f;
/// How much a match also holds its vertex from sliding. It damps each round, and leaves no bias.
constexpr float slide_damping = 0.003f;
/// Shells this near each other move together.
constexpr float tie_reach_m = 0.006f;

struct Match {
  Triangle corners{};
  Vec3 weights{0};
  Vec3 gap{0};     ///< From the moving surface to the target.
  Vec3 normal{0};  ///< Of the target.
  float weight = 0;
};

float match_weight(Vec3 gap, Vec3 normal, Vec3 other_normal, float reach_m) {
  const float agreement = ease(least_agreement, 0.9f, dot(normal, other_normal));
  return agreement / square(1 + dot(gap, gap) / square(reach_m / 2));
}

/// The vertices that are matched, with the area that each stands for: all where the mesh is coarse.
std::vector<std::pair<VertexIndex, float>> thinned(std::span<const float> areas, int count) {
  const float share = std::accumulate(areas.begin(), areas.end(), 0.0f) / count;
  std::vector<std::pair<VertexIndex, float>> chosen;
  float owed = 0;
  for (VertexIndex v = 0; v < areas.size(); ++v) {
    if (areas[v] >= share) {
      chosen.emplace_back(v, areas[v]);
    } else if (owed += areas[v]; owed >= share) {
      chosen.emplace_back(v, share);
      owed -= share;
    }
  }
  return chosen;
}

}  // namespace

OuterSkin::OuterSkin(std::vector<Vec3> points, std::vector<Triangle> outer)
    : positions(std::move(points)),
      triangles(std::move(outer)),
      normals(vertex_normals(positions, triangles)),
      nearest(positions, triangles) {
  face_normals.reserve(triangles.size());
  for (const Triangle& t : triangles) face_normals.push_back(unit(area_normal(positions, t)));
}

std::optional<NearestPoint> OuterSkin::facing(Vec3 point, Vec3 normal, float within) const {
  return nearest.to(point, within, [&](const NearestPoint& it) {
    return dot(face_normals[it.triangle], normal) > least_agreement;
  });
}

Vec3 OuterSkin::normal_at(const NearestPoint& point) const {
  return unit(interpolate(normals, triangles[point.triangle], point.weights),
              face_normals[point.triangle]);
}

MovingMesh moving_mesh(const WeldedMesh& mesh) {
  MovingMesh moving{surface_graph(mesh, tie_reach_m), rank_shells(mesh), outer_triangles(mesh)};
  std::erase_if(moving.outer, [&](const Triangle& t) {
    const int rank = moving.shells.of_vertex[t[0]];
    return rank > 0 && is_small_part(moving.shells.shells[rank]);
  });
  moving.areas = vertex_areas(mesh.positions, moving.outer);
  return moving;
}

std::vector<AreaSample> sample_evenly(const OuterSkin& skin, int count) {
  double total = 0;
  for (const Triangle& t : skin.triangles) total += length(area_normal(skin.positions, t)) / 2;
  std::vector<AreaSample> samples;
  if (!(total > 0)) return samples;
  const double share = total / count;
  double covered = share / 2;
  for (const Triangle& t : skin.triangles) {
    covered += length(area_normal(skin.positions, t)) / 2;
    while ((samples.size() + 1) * share <= covered) {
      // Steps of the plastic number fill a square evenly, and the square folds onto the triangle.
      Vec2 at(fract(glm::dvec2(0.7548776662, 0.5698402910) * (samples.size() + 1.0)));
      if (at.x + at.y > 1) at = 1.0f - at;
      const Vec3 weights(at, 1 - at.x - at.y);
      samples.push_back({interpolate(skin.positions, t, weights),
                         unit(interpolate(skin.normals, t, weights)), static_cast<float>(share)});
    }
  }
  return samples;
}

std::vector<Pull> find_pulls(const MovingMesh& moving, std::span<const Vec3> positions,
                             std::span<const float> trust, const OuterSkin& target,
                             const MatchOptions& options) {
  const OuterSkin skin({positions.begin(), positions.end()}, moving.outer);
  // A coarse mesh has no use for more matches than this.
  const int count = std::min<int>(options.samples, 2 * std::ssize(positions) + 500);
  const auto vertices = thinned(moving.areas, count);
  const std::vector<AreaSample> samples = sample_evenly(target, count);
  const float reach = options.reach_m;

  const auto forward = [&](VertexIndex v, float area) -> Match {
    if (!trust.empty() && trust[v] == 0) return {};
    const auto found = target.facing(positions[v], skin.normals[v], reach);
    if (!found) return {};
    const Vec3 gap = found->position - positions[v];
    const Vec3 normal = target.normal_at(*found);
    return {
        {v, v, v}, axis_x, gap, normal, area * match_weight(gap, normal, skin.normals[v], reach)};
  };
  const auto backward = [&](const AreaSample& sample) -> Match {
    const auto found = skin.facing(sample.position, sample.normal, reach);
    if (!found) return {};
    const Vec3 gap = sample.position - found->position;
    return {skin.triangles[found->triangle], found->weights, gap, sample.normal,
            sample.area * match_weight(gap, sample.normal, skin.normal_at(*found), reach)};
  };
  std::vector<Match> matches(vertices.size() + samples.size());
  parallel_blocks(matches.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      matches[i] = i < vertices.size() ? forward(vertices[i].first, vertices[i].second)
                                       : backward(samples[i - vertices.size()]);
    }
  });

  std::vector<Pull> pulls(positions.size());
  for (const Match& match : matches) {
    const Mat3 metric = outerProduct(match.normal, match.normal) + Mat3(slide_damping);
    for (int corner = 0; corner < 3; ++corner) {
      const VertexIndex v = match.corners[corner];
      const float weight =
          match.weight * match.weights[corner] * (trust.empty() ? 1 : trust[v]) / 2;
      if (weight == 0) continue;
      pulls[v].stiffness += weight * metric;
      pulls[v].force += weight * (metric * match.gap);
    }
  }
  return pulls;
}

}  // namespace ossa::morphing
