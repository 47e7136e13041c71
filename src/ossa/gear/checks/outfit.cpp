#include "ossa/gear/checks/outfit.h"

#include <numeric>

#include "ossa/base/parallel.h"
#include "ossa/gear/checks/region.h"
#include "ossa/gear/cover.h"
#include "ossa/runtime/skin.h"

namespace ossa::clipping {
namespace {

constexpr float least_say_m = 0.01f;    ///< Cloth that lies on or in the skin votes as if so high.
constexpr float outward_cosine = 0.3f;  ///< About 70 degrees: the rim of a hem is not its outside.

Neighbours find_fans(const WeldedMesh& mesh) {
  Neighbours fans{std::vector<std::uint32_t>(mesh.positions.size() + 1),
                  std::vector<VertexIndex>(6 * mesh.triangles.size())};
  for (const Triangle& triangle : mesh.triangles) {
    for (const VertexIndex v : triangle) fans.first[v + 1] += 2;
  }
  std::partial_sum(fans.first.begin(), fans.first.end(), fans.first.begin());
  std::vector<std::uint32_t> next = fans.first;
  for (const Triangle& triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      fans.items[next[triangle[corner]]++] = triangle[(corner + 1) % 3];
      fans.items[next[triangle[corner]]++] = triangle[(corner + 2) % 3];
    }
  }
  return fans;
}

std::vector<std::array<int, 3>> find_beyond(std::span<const Triangle> triangles) {
  std::vector<std::pair<std::pair<VertexIndex, VertexIndex>, int>> edges;
  for (int corner = 0; corner < 3 * std::ssize(triangles); ++corner) {
    const Triangle& triangle = triangles[corner / 3];
    edges.emplace_back(std::minmax(triangle[(corner + 1) % 3], triangle[(corner + 2) % 3]), corner);
  }
  std::ranges::sort(edges);
  std::vector<std::array<int, 3>> beyond(triangles.size(), {none, none, none});
  for (std::size_t e = 1; e < edges.size(); ++e) {
    if (edges[e].first != edges[e - 1].first) continue;
    const int a = edges[e - 1].second;
    const int b = edges[e].second;
    beyond[a / 3][a % 3] = b / 3;
    beyond[b / 3][b % 3] = a / 3;
  }
  return beyond;
}

/// Each piece is turned so that its side furthest from the skin faces away from it. That suits a
/// single sheet, a thick one and a closed bag, however they were wound.
void face_outward(const Wearer& wearer, Layer& layer) {
  WeldedMesh& mesh = layer.mesh;
  const Shells pieces = find_shells(find_neighbours(mesh.positions.size(), mesh.triangles));
  const std::vector<Vec3> normals = vertex_normals(mesh.positions, mesh.triangles);
  const std::vector<float> areas = vertex_areas(mesh.positions, mesh.triangles);
  std::vector<float> cosines(normals.size());
  std::vector<float> votes(pieces.count);
  for (std::size_t v = 0; v < normals.size(); ++v) {
    const auto below = wearer.nearest.to(mesh.positions[v]);
    if (!below) continue;
    const Vec3 out =
        unit(blend(wearer.normals, wearer.skin.triangles[below->triangle], below->weights));
    const float height = std::max(dot(mesh.positions[v] - below->position, out), 0.0f);
    cosines[v] = dot(normals[v], out);
    votes[pieces.of_vertex[v]] += areas[v] * cosines[v] * (height + least_say_m * wearer.size());
  }
  const auto is_inside_out = [&](std::size_t v) { return votes[pieces.of_vertex[v]] < 0; };
  for (Triangle& triangle : mesh.triangles) {
    if (is_inside_out(triangle[0])) std::swap(triangle[1], triangle[2]);
  }
  for (std::size_t v = 0; v < normals.size(); ++v) {
    layer.faces_out.push_back((is_inside_out(v) ? -cosines[v] : cosines[v]) > outward_cosine);
  }
}

/// Fills in what the skin and the items have alike.
void arrange(Layer& layer, const Skinner& skinner, std::span<const NodeIndex> nodes,
             std::span<const Weights> weights) {
  layer.tree = TriangleTree(layer.mesh.positions, layer.mesh.triangles);
  layer.fans = find_fans(layer.mesh);
  std::vector<VertexIndex> numbers;
  for (const NodeIndex node : nodes) {
    for (const SkinnedSurface& surface : skinner.surfaces()) {
      for (std::size_t v = 0; surface.node == node && v < surface.vertex_count; ++v) {
        numbers.push_back(surface.first_vertex + v);
      }
    }
  }
  layer.sources = at_welded(layer.mesh, numbers);
  layer.weights.assign(weights.begin(), weights.end());
  layer.weights.resize(layer.sources.size(), {{layer.node, 1}});
  std::ranges::transform(layer.weights, std::back_inserter(layer.owners), heaviest_joint);
}

std::vector<bool> find_lacks(const Wearer& wearer, const Layer& layer) {
  std::vector<Bounds> boxes;
  layer.tree.fit_boxes(layer.mesh.positions, boxes);
  std::vector<bool> lacks = layer.claims;
  for (std::size_t v = 0; v < lacks.size(); ++v) {
    const Ray out{wearer.skin.positions[v], wearer.normals[v], 0, far_m * wearer.size()};
    lacks[v] = lacks[v] && !layer.tree.nearest(layer.mesh.positions, boxes, out, Face::either);
  }
  return lacks;
}

Layer item_layer(const Scene& scene, const Wearer& wearer, const Skinner& skinner, NodeIndex node) {
  GearItem item = worn_item(scene, wearer, node);
  Layer layer{node_label(scene, node), node, std::move(item.wear), std::move(item.shape)};
  face_outward(wearer, layer);
  arrange(layer, skinner, std::array{node}, item.weights);
  layer.beyond = find_beyond(layer.mesh.triangles);
  layer.claims = covered_skin(wearer, layer.wear);
  layer.lacks = find_lacks(wearer, layer);
  return layer;
}

Layer skin_of(const Wearer& wearer, const Skinner& skinner) {
  Layer layer{.name = "skin", .node = wearer.nodes.front(), .mesh = wearer.skin};
  layer.faces_out.assign(wearer.normals.size(), true);
  arrange(layer, skinner, wearer.nodes, wearer.weights);
  return layer;
}

}  // namespace

Outfit outfit_of(const Scene& scene, const Humanoid& body) {
  Outfit outfit{.wearer = wearer_of(scene, body), .regions = regions_of_nodes(scene, body)};
  std::vector<NodeIndex> nodes = worn_nodes(scene);
  std::erase_if(nodes, [&](NodeIndex n) {
    return scene.meshes[scene.nodes[n].mesh].wear->kind == WearKind::held;
  });
  const Skinner skinner(scene);
  outfit.layers.resize(1 + nodes.size());
  parallel_for(outfit.layers.size(), [&](std::size_t i) {
    outfit.layers[i] = i == skin_layer ? skin_of(outfit.wearer, skinner)
                                       : item_layer(scene, outfit.wearer, skinner, nodes[i - 1]);
  });
  return outfit;
}

}  // namespace ossa::clipping
