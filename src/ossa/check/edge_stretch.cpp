#include "ossa/check/edge_stretch.h"

#include "ossa/geometry/topology.h"
#include "ossa/motion/probes.h"
#include "ossa/motion/signal.h"

namespace ossa {
namespace {

constexpr float sliver_share = 0.3f;  ///< Of the median edge.

std::vector<bool> hand_nodes(const Scene& scene, const Humanoid* body) {
  std::vector<bool> hands(scene.nodes.size());
  for (const Side side : both_sides) {
    if (body == nullptr || !body->has(arm(side).end)) continue;
    const std::vector<bool> below = nodes_below(scene, (*body)[arm(side).end]);
    for (std::size_t n = 0; n < hands.size(); ++n) hands[n] = hands[n] || below[n];
  }
  return hands;
}

float squared_ratio(const SkinEdge& edge, std::span<const Vec3> points) {
  const Vec3 span = points[edge.to] - points[edge.from];
  return dot(span, span) * edge.per_rest_squared;
}

}  // namespace

std::vector<SkinEdge> find_skin_edges(const Scene& scene, const Humanoid* body,
                                      const RestingSkin& rest) {
  const Neighbours neighbours = find_neighbours(rest.points.size(), rest.triangles);
  std::vector<SkinEdge> edges;
  std::vector<float> lengths;
  for (VertexIndex from = 0; from < rest.points.size(); ++from) {
    for (const VertexIndex to : neighbours.of(from)) {
      if (to <= from) continue;
      lengths.push_back(distance(rest.points[from], rest.points[to]));
      edges.push_back({from, to, 1 / square(lengths.back())});
    }
  }
  const float shortest = sliver_share * percentile(std::move(lengths), 0.5f);
  const std::vector<bool> hands = hand_nodes(scene, body);
  std::erase_if(edges, [&](const SkinEdge& edge) {
    const bool is_long = edge.per_rest_squared * square(shortest) < 1;
    return !is_long || (hands[rest.owners[edge.from]] && hands[rest.owners[edge.to]]);
  });
  return edges;
}

EdgeDamage measure_edges(std::span<const SkinEdge> edges, std::span<const Vec3> points) {
  EdgeDamage damage;
  int bad = 0;
  for (int e = 0; e < std::ssize(edges); ++e) {
    const float squared = squared_ratio(edges[e], points);
    if (squared >= square(crushed_ratio) && squared <= square(stretched_ratio)) [[likely]] {
      continue;
    }
    ++bad;
    const float growth = (std::sqrt(squared) - 1) / std::sqrt(edges[e].per_rest_squared);
    if (std::abs(growth) > std::abs(damage.worst_growth)) damage = {0, e, growth};
  }
  if (bad > 0) damage.bad_share = static_cast<float>(bad) / static_cast<float>(edges.size());
  return damage;
}

std::vector<float> vertex_stretch(std::span<const SkinEdge> edges, std::span<const Vec3> points) {
  const auto distortion = [](float ratio) { return std::max(ratio, 1 / ratio); };
  std::vector<float> values(points.size(), 1);
  for (const SkinEdge& edge : edges) {
    const float ratio = std::sqrt(squared_ratio(edge, points));
    for (const VertexIndex v : {edge.from, edge.to}) {
      if (distortion(ratio) > distortion(values[v])) values[v] = ratio;
    }
  }
  return values;
}

}  // namespace ossa
