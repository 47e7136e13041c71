#include "ossa/gear/garment/cloth.h"

#include <set>

#include "ossa/base/parallel.h"
#include "ossa/body/morph/base.h"
#include "ossa/gear/garment/pieces.h"

namespace ossa::tailoring {
namespace {

constexpr float tie_reach_m = 0.012f;
constexpr float longest_tie_m = 0.05f;  ///< So a left shoe is not tied to the right one.
constexpr float least_radius_m = 0.002f;
constexpr float most_radius_m = 0.15f;
/// Cloth that stands at right angles to its skin, as a skirt does between the legs, is this many
/// times as free as its gap alone would make it.
constexpr float askew_freedom = 7;
constexpr float radius_per_gap = 0.3f;  ///< More lets knees through; less gains nothing.
constexpr float bridge_radius_m = 0.05f;
constexpr float bridge_slope = 0.5f;
constexpr float free_gap_m = 0.04f;
constexpr float free_share = 0.08f;

/// Each vertex's normal, with every piece wound so that most of it faces away from the skin.
std::vector<Vec3> facing_out(const WeldedMesh& mesh, const Shells& pieces, const OuterSkin& skin,
                             std::span<const NearestPoint> nearest) {
  std::vector<Vec3> normals = vertex_normals(mesh.positions, mesh.triangles);
  const std::vector<float> areas = vertex_areas(mesh.positions, mesh.triangles);
  std::vector<float> votes(pieces.count);
  for (std::size_t v = 0; v < normals.size(); ++v) {
    votes[pieces.of_vertex[v]] += areas[v] * dot(normals[v], skin.normal_at(nearest[v]));
  }
  for (std::size_t v = 0; v < normals.size(); ++v) {
    if (votes[pieces.of_vertex[v]] < 0) normals[v] = -normals[v];
  }
  return normals;
}

std::vector<SkinAnchor> find_anchors(const WeldedMesh& mesh, const Shells& pieces,
                                     const OuterSkin& skin, float size) {
  std::vector<NearestPoint> nearest(mesh.positions.size());
  parallel_blocks(nearest.size(), 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) {
      nearest[v] = skin.nearest.to(mesh.positions[v]).value_or(NearestPoint());
    }
  });
  const std::vector<Vec3> normals = facing_out(mesh, pieces, skin, nearest);
  std::vector<SkinAnchor> anchors(nearest.size());
  for (std::size_t v = 0; v < anchors.size(); ++v) {
    NearestPoint found = nearest[v];
    // The inside of a sleeve may be nearer to the ribs than to its own arm.
    if (dot(normals[v], skin.normal_at(found)) < -0.3f) {
      const float within = 1.5f * found.distance + 0.01f * size;
      found = skin.facing(mesh.positions[v], normals[v], within).value_or(found);
    }
    const Vec3 normal = skin.normal_at(found);
    anchors[v] = {{skin.triangles[found.triangle], found.weights},
                  found.position,
                  std::copysign(found.distance, dot(mesh.positions[v] - found.position, normal)),
                  std::abs(dot(normals[v], normal))};
  }
  return anchors;
}

SurfaceGraph tied_graph(const WeldedMesh& mesh, const Shells& pieces, float size) {
  SurfaceGraph graph = morphing::surface_graph(mesh, tie_reach_m * size);
  std::erase_if(graph.edges, [&](const SurfaceGraph::Edge& it) {
    return pieces.of_vertex[it.a] != pieces.of_vertex[it.b] &&
           distance(mesh.positions[it.a], mesh.positions[it.b]) > longest_tie_m * size;
  });
  return graph;
}

std::vector<double> mass_for(const SurfaceGraph& graph, std::span<const float> radii) {
  std::vector<double> mass = graph.areas;
  for (std::size_t v = 0; v < mass.size(); ++v) mass[v] /= square(radii[v]);
  return mass;
}

/// Where the cloth steps from one limb to another, as a tight skirt does, it is spread out however
/// near the skin it lies, or it would tear there.
std::vector<float> weight_radii(const Cloth& cloth, std::span<const Weights> below) {
  std::vector<float> radii(below.size());
  for (std::size_t e = 0; e < cloth.lengths.size(); ++e) {
    const auto& [a, b, weight] = cloth.graph.edges[e];
    if (cloth.pieces.of_vertex[a] != cloth.pieces.of_vertex[b]) continue;
    const bool are_apart =
        distance(cloth.anchors[a].point, cloth.anchors[b].point) > 1.3f * cloth.lengths[e];
    if (are_apart && weight_difference(below[a], below[b]) > 0.5f)
      radii[a] = radii[b] = bridge_radius_m * cloth.size;
  }
  raise_cones(cloth, bridge_slope, radii);
  for (std::size_t v = 0; v < radii.size(); ++v) radii[v] = std::max(radii[v], cloth.radii[v]);
  return radii;
}

/// Dropping a light joint outright would shift its share to the other limb, and leave a step. So it
/// is first handed to a heavier joint of its own bone, if there is one.
void limit_influences(Weights& weights, int most, std::span<const int> bone_of) {
  keep_heaviest(weights, std::ssize(weights));
  for (auto i = std::ssize(weights) - 1; i > 0 && std::ssize(weights) > most && !bone_of.empty();
       --i) {
    const auto heir = std::ranges::find_if(
        weights, [&](JointWeight it) { return bone_of[it.joint] == bone_of[weights[i].joint]; });
    if (heir == weights.begin() + i) continue;
    heir->weight += weights[i].weight;
    weights.erase(weights.begin() + i);
  }
  keep_heaviest(weights, most);
}

}  // namespace

Blur::Blur(const SurfaceGraph& graph, std::span<const float> radii)
    : mass_(mass_for(graph, radii)), diffusion_(graph, mass_, 1) {}

std::vector<Vec3> Blur::operator()(std::span<const Vec3> field) const {
  morphing::Field values(field.size());
  for (std::size_t v = 0; v < field.size(); ++v) values[v] = mass_[v] * glm::dvec3(field[v]);
  diffusion_.solve(values);
  return {values.begin(), values.end()};
}

Cloth cloth_on(const OuterSkin& skin, const GearItem& item, float size) {
  const WeldedMesh& mesh = item.shape;
  const Shells pieces = find_shells(find_neighbours(mesh.positions.size(), mesh.triangles));
  const SurfaceGraph graph = tied_graph(mesh, pieces, size);
  const std::vector<SkinAnchor> anchors = find_anchors(mesh, pieces, skin, size);
  std::vector<float> radii(anchors.size());
  std::ranges::transform(anchors, radii.begin(), [&](const SkinAnchor& it) {
    const float freedom = radius_per_gap * std::lerp(askew_freedom, 1.0f, square(it.agreement));
    return std::min(least_radius_m * size + freedom * std::abs(it.gap), most_radius_m * size);
  });
  std::vector<float> lengths(graph.edges.size());
  std::ranges::transform(graph.edges, lengths.begin(), [&](const SurfaceGraph::Edge& it) {
    return distance(mesh.positions[it.a], mesh.positions[it.b]);
  });
  Cloth cloth{size, mesh.triangles, pieces, graph, lengths, anchors, radii, Blur(graph, radii)};
  cloth.rigid = find_rigid_pieces(cloth, item, skin);
  cloth.overlaps = find_overlaps(cloth, mesh.positions, outward_of(cloth, skin.normals));
  return cloth;
}

std::vector<Vec3> outward_of(const Cloth& cloth, std::span<const Vec3> normals) {
  std::vector<Vec3> below(cloth.anchors.size());
  for (std::size_t v = 0; v < below.size(); ++v) below[v] = cloth.anchors[v].at.in(normals);
  std::vector<Vec3> outward = cloth.soften(below);
  for (Vec3& it : outward) it = unit(it, axis_y);
  return outward;
}

void raise_cones(const Cloth& cloth, float slope, std::vector<float>& values) {
  constexpr int most_sweeps = 40;
  const std::size_t count = cloth.lengths.size();
  bool changed = true;
  for (int sweep = 0; changed && sweep < most_sweeps; ++sweep) {
    changed = false;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t e = sweep % 2 == 0 ? i : count - 1 - i;
      float& a = values[cloth.graph.edges[e].a];
      float& b = values[cloth.graph.edges[e].b];
      const float drop = slope * cloth.lengths[e];
      if (std::abs(a - b) <= 1.01f * drop) continue;
      (a < b ? a : b) = std::max(a, b) - drop;
      changed = true;
    }
  }
}

std::vector<Weights> cloth_weights(const Cloth& cloth, std::span<const Weights> of_skin,
                                   std::span<const int> bone_of) {
  constexpr float least_weight = 0.005f;
  std::vector<Weights> below;
  std::set<NodeIndex> used;
  for (const SkinAnchor& anchor : cloth.anchors) {
    below.push_back(blend(of_skin, anchor.at.corners, anchor.at.shares));
    for (const JointWeight& it : below.back()) used.insert(it.joint);
  }
  SurfaceGraph untied = cloth.graph;
  std::erase_if(untied.edges, [&](const SurfaceGraph::Edge& it) {
    return cloth.pieces.of_vertex[it.a] != cloth.pieces.of_vertex[it.b];
  });
  const Blur blur(untied, weight_radii(cloth, below));

  std::vector<NodeIndex> joints(used.begin(), used.end());
  joints.resize((joints.size() + 2) / 3 * 3, none);
  std::vector<Weights> weights(below.size());
  std::vector<Vec3> three(below.size());
  for (std::size_t j = 0; j < joints.size(); j += 3) {
    for (std::size_t v = 0; v < three.size(); ++v) {
      for (int k = 0; k < 3; ++k) three[v][k] = weight_of(below[v], joints[j + k]);
    }
    three = blur(three);
    for (std::size_t v = 0; v < three.size(); ++v) {
      for (int k = 0; k < 3; ++k) {
        if (three[v][k] > least_weight) weights[v].push_back({joints[j + k], three[v][k]});
      }
    }
  }
  for (const RigidPiece& piece : cloth.rigid) {
    Weights mean;
    for (const VertexIndex v : piece.vertices) add_weights(mean, weights[v], cloth.graph.areas[v]);
    // Any blend of joints squeezes a piece. On a small one that is not seen, and parting from the
    // cloth would be.
    if (piece.wraps) keep_heaviest(mean, 1);
    for (const VertexIndex v : piece.vertices) weights[v] = mean;
  }
  const int most = std::ssize(std::ranges::max(of_skin, {}, &Weights::size));
  for (std::size_t v = 0; v < weights.size(); ++v) {
    if (weights[v].empty()) weights[v] = below[v];
    limit_influences(weights[v], std::max(most, usual_influences), bone_of);
  }
  return weights;
}

bool hangs_free(const Cloth& cloth) {
  double free = 0;
  double all = 0;
  for (std::size_t v = 0; v < cloth.anchors.size(); ++v) {
    all += cloth.graph.areas[v];
    if (cloth.anchors[v].gap > free_gap_m * cloth.size) free += cloth.graph.areas[v];
  }
  return free > free_share * all;
}

Transform best_similarity(std::span<const Vec3> from, std::span<const Vec3> to,
                          std::span<const float> weights, bool may_scale) {
  const auto weight = [&](std::size_t i) { return weights.empty() ? 1.0 : weights[i]; };
  glm::dvec3 old_centre(0);
  glm::dvec3 centre(0);
  double total = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    old_centre += weight(i) * glm::dvec3(from[i]);
    centre += weight(i) * glm::dvec3(to[i]);
    total += weight(i);
  }
  if (!(total > 0)) return {};
  old_centre /= total;
  centre /= total;
  glm::dmat3 moments(0);
  double old_spread = 0;
  double spread = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const glm::dvec3 a = glm::dvec3(from[i]) - old_centre;
    const glm::dvec3 b = glm::dvec3(to[i]) - centre;
    moments += weight(i) * outerProduct(b, a);
    old_spread += weight(i) * dot(a, a);
    spread += weight(i) * dot(b, b);
  }
  Transform best;
  if (old_spread > 0 && spread > 0) {
    const Mat3 m(moments / std::sqrt(old_spread * spread));
    // The cofactors stand in for the normal of flat points, which say nothing across their plane.
    const Mat3 cofactors(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    best.rotation = morphing::nearest_rotation(m + cofactors);
    if (may_scale) best.scale = Vec3(std::sqrt(spread / old_spread));
  }
  best.translation = Vec3(centre) - transform_vector(best, Vec3(old_centre));
  return best;
}

std::vector<VertexIndex> source_vertices_of(const GearItem& item) {
  std::vector<VertexIndex> numbers;
  for (const Surface& surface : item.mesh.surfaces) {
    numbers.insert(numbers.end(), surface.source_vertices.begin(), surface.source_vertices.end());
  }
  return at_welded(item.shape, numbers);
}

void transform_all(const Transform& transform, std::span<Vec3> points) {
  for (Vec3& point : points) point = transform_point(transform, point);
}

}  // namespace ossa::tailoring
