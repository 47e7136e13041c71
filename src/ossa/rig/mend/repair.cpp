#include "ossa/rig/mend/repair.h"

#include <fmt/format.h>

#include "ossa/base/text.h"
#include "ossa/check/weight_faults.h"
#include "ossa/geometry/nearest.h"
#include "ossa/geometry/topology.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/pose.h"
#include "ossa/rig/mend/rest_shape.h"

namespace ossa {
namespace {

constexpr float light_smoothing = 0.3f;
/// Enough for a filled patch some ten vertices across to settle between its borders.
constexpr int settling_passes = 30;
/// Copies that differ by more than this are not two opinions: one of them is wrong.
constexpr float plain_disagreement = 0.5f;
/// A vertex that loses more than this to far joints is filled anew, not scaled up.
constexpr float mostly_lost = 0.5f;

/// The skinned meshes as they were bound, with one set of weights for all copies of a point.
struct WeldedSkin {
  WeldedMesh mesh;
  Neighbours neighbours;
  std::vector<std::vector<VertexIndex>> copies;  ///< Those in skinned meshes.
  std::vector<Weights> weights;                  ///< The mean of the copies that have any.

  Weights mean_around(VertexIndex v) const {
    Weights sum;
    for (const VertexIndex next : neighbours.of(v)) add_weights(sum, weights[next]);
    keep_heaviest(sum, 2 * usual_influences);
    return sum;
  }
};

/// A vertex without weights is left in its mesh's own space, so each is lent a neighbour's first.
WeldedSkin weld_skin(Scene scene, std::span<const Weights> weights) {
  std::vector<Weights> lent = skin_weights(scene);
  std::vector<bool> is_skinned;
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    const std::size_t first = is_skinned.size();
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      is_skinned.insert(is_skinned.end(), surface.positions.size(), node.skin != none);
    }
    if (node.skin == none) continue;
    const std::span own = std::span(lent).subspan(first, is_skinned.size() - first);
    const auto lender = std::ranges::find_if_not(own, &Weights::empty);
    const Weights loan =
        lender == own.end() ? Weights{{scene.skins[node.skin].joints[0], 1}} : *lender;
    std::ranges::replace(own, Weights(), loan);
  }
  const Pose bind = bind_pose(scene).local;
  set_skin_weights(scene, lent);

  WeldedSkin skin{weld_scene(scene, world_matrices(scene, bind))};
  const std::size_t count = skin.mesh.positions.size();
  skin.neighbours = find_neighbours(count, skin.mesh.triangles);
  skin.copies.resize(count);
  skin.weights.resize(count);
  for (VertexIndex v = 0; v < weights.size(); ++v) {
    if (!is_skinned[v]) continue;
    skin.copies[skin.mesh.welded[v]].push_back(v);
    add_weights(skin.weights[skin.mesh.welded[v]], weights[v]);
  }
  for (Weights& it : skin.weights) keep_heaviest(it, std::ssize(it));
  return skin;
}

/// The mean of the copies or, where they plainly disagree, the one most like its neighbours.
Weights agreed_weights(const WeldedSkin& skin, VertexIndex v, std::span<const Weights> weights) {
  const Weights around = skin.mean_around(v);
  const VertexIndex likeliest = std::ranges::min(skin.copies[v], {}, [&](VertexIndex copy) {
    return weights[copy].empty() ? infinity : weight_difference(weights[copy], around);
  });
  const bool disagree =
      weight_difference(weights[likeliest], skin.weights[v]) > plain_disagreement / 2;
  return disagree ? weights[likeliest] : skin.weights[v];
}

/// Gives weights to the points that have none, inward from the edge of each patch. A piece that has
/// none at all takes those of the skin nearest to it.
void fill(WeldedSkin& skin) {
  std::vector<VertexIndex> bare;
  std::vector<VertexIndex> weighted;
  std::vector<Vec3> weighted_points;
  for (VertexIndex v = 0; v < skin.weights.size(); ++v) {
    if (skin.copies[v].empty()) continue;
    (skin.weights[v].empty() ? bare : weighted).push_back(v);
    if (!skin.weights[v].empty()) weighted_points.push_back(skin.mesh.positions[v]);
  }
  if (bare.empty()) return;

  const auto relax = [&](std::span<const VertexIndex> vertices) {
    std::vector<Weights> means(vertices.size());
    std::ranges::transform(vertices, means.begin(), [&](auto v) { return skin.mean_around(v); });
    for (std::size_t i = 0; i < means.size(); ++i) {
      if (!means[i].empty()) skin.weights[vertices[i]] = std::move(means[i]);
    }
  };
  std::vector<VertexIndex> left = bare;
  const auto is_filled = [&](VertexIndex v) { return !skin.weights[v].empty(); };
  do {
    relax(left);
  } while (std::erase_if(left, is_filled) > 0);

  const NearestSurface nearest(weighted_points);
  for (const VertexIndex v : left) {
    if (const auto found = nearest.to(skin.mesh.positions[v])) {
      skin.weights[v] = skin.weights[weighted[found->triangle]];
    }
  }
  for (int pass = 0; pass < settling_passes; ++pass) relax(bare);
}

std::size_t remove_far(std::span<const StrayWeight> strays, std::span<Weights> weights) {
  std::vector<float> lost(weights.size());
  for (const auto [vertex, joint] : strays) {
    lost[vertex] += weight_of(weights[vertex], joint);
    std::erase_if(weights[vertex], [&](JointWeight it) { return it.joint == joint; });
  }
  for (std::size_t v = 0; v < weights.size(); ++v) {
    if (lost[v] > 0) keep_heaviest(weights[v], lost[v] > mostly_lost ? 0 : std::ssize(weights[v]));
  }
  return std::ranges::count_if(lost, [](float it) { return it > 0; });
}

}  // namespace

std::string describe(const WeightRepairs& repairs) {
  std::vector<std::string> parts;
  for (const auto& [count, done] : {std::pair(repairs.far, "removed far influences from"),
                                    {repairs.unweighted, "filled"},
                                    {repairs.seams, "welded the weights of"},
                                    {repairs.crowded, "kept four influences on"},
                                    {repairs.bad_sums, "normalised"}}) {
    if (count > 0)
      parts.push_back(fmt::format("{} {} vert{}", done, count, count == 1 ? "ex" : "ices"));
  }
  return join(parts);
}

WeightRepairs repair_weights(Scene& scene, const Humanoid* body) {
  const WeightFaults faults = find_weight_faults(scene, body);
  std::vector<Weights> weights = skin_weights(scene);
  WeightRepairs repairs{
      .unweighted = faults.unweighted, .seams = faults.split.size(), .bad_sums = faults.bad_sums};
  repairs.far = remove_far(faults.strays, weights);
  repairs.crowded = std::ranges::count_if(
      weights, [](const Weights& it) { return std::ssize(it) > usual_influences; });
  if (!repairs.any()) return repairs;

  WeldedSkin skin = weld_skin(scene, weights);
  for (const VertexIndex copy : faults.split) {
    const VertexIndex v = skin.mesh.welded[copy];
    skin.weights[v] = agreed_weights(skin, v, weights);
    for (const VertexIndex other : skin.copies[v]) weights[other] = skin.weights[v];
  }
  fill(skin);
  for (std::size_t v = 0; v < weights.size(); ++v) {
    if (weights[v].empty()) weights[v] = skin.weights[skin.mesh.welded[v]];
    keep_heaviest(weights[v]);
  }
  mending::reweight(scene, std::move(weights));
  return repairs;
}

void smooth_weights(Scene& scene, int passes) {
  std::vector<Weights> weights = skin_weights(scene);
  WeldedSkin skin = weld_skin(scene, weights);
  for (int pass = 0; pass < passes; ++pass) {
    std::vector<Weights> next(skin.weights.size());
    for (VertexIndex v = 0; v < next.size(); ++v) {
      add_weights(next[v], skin.weights[v], 1 - light_smoothing);
      add_weights(next[v], skin.mean_around(v), light_smoothing);
      keep_heaviest(next[v], 2 * usual_influences);
    }
    skin.weights = std::move(next);
  }
  for (std::size_t v = 0; v < weights.size(); ++v) {
    weights[v] = skin.weights[skin.mesh.welded[v]];
    keep_heaviest(weights[v]);
  }
  mending::reweight(scene, std::move(weights));
}

}  // namespace ossa
