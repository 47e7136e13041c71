#include "ossa/rig/lod.h"

#include <numeric>

#include <meshoptimizer.h>

#include "ossa/base/parallel.h"
#include "ossa/geometry/nearest.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/rig/lod_traits.h"

namespace ossa {
namespace {

/// Of the scene's size. Beyond it, a limb would go so that seams elsewhere may stay.
constexpr float most_error = 0.1f;

/// All of a scene's surfaces as one mesh, in the bind pose.
struct JoinedMesh {
  std::vector<SkinPoint> points;
  std::vector<Vec3> positions;
  std::vector<VertexTraits> traits;
  std::vector<Triangle> triangles;
  std::vector<unsigned char> locks;

  bool share_surface(VertexIndex a, VertexIndex b) const {
    return points[a].node == points[b].node && points[a].surface == points[b].surface;
  }
};

/// Whether two vertices in one place differ in more than shading.
bool is_seam(const Scene& scene, const JoinedMesh& mesh, VertexIndex a, VertexIndex b) {
  constexpr float rounding = 1e-3f;
  if (!mesh.share_surface(a, b)) return true;
  const SkinPoint& point = mesh.points[a];
  const Surface& surface = scene.meshes[scene.nodes[point.node].mesh].surfaces[point.surface];
  const auto parts = [&](const auto& set) {
    return !set.empty() && distance(set[point.vertex], set[mesh.points[b].vertex]) > rounding / 10;
  };
  const VertexTraits& one = mesh.traits[a];
  const VertexTraits& other = mesh.traits[b];
  return std::ranges::any_of(surface.uvs, parts) || std::ranges::any_of(surface.colors, parts) ||
         distance(one.weights[0], other.weights[0]) > 10 * rounding ||
         distance(one.morphs[0], other.morphs[0]) > 10 * rounding;
}

/// The simplifier knows the copies of a point by their equal positions. Of those, it is to keep
/// seams, may smooth over hard edges, and need not see mere repeats.
void find_seams(const Scene& scene, const WeldedMesh& welded, JoinedMesh& mesh) {
  std::vector<VertexIndex> stand_in(mesh.points.size());
  mesh.locks.resize(stand_in.size());
  for (VertexIndex v = 0; v < stand_in.size(); ++v) {
    const VertexIndex first = welded.first[welded.welded[v]];
    mesh.positions.push_back(welded.positions[welded.welded[v]]);
    const bool parts = v != first && is_seam(scene, mesh, first, v);
    if (parts) mesh.locks[v] = mesh.locks[first] = meshopt_SimplifyVertex_Protect;
    stand_in[v] = !parts && mesh.traits[v].normal == mesh.traits[first].normal ? first : v;
  }
  for (Triangle& triangle : mesh.triangles) {
    for (VertexIndex& corner : triangle) corner = stand_in[corner];
  }
}

JoinedMesh join_meshes(const Scene& scene) {
  const std::vector<Mat4> world = world_matrices(scene, bind_pose(scene).local);
  JoinedMesh mesh{.points = skin_points(scene, world), .triangles = scene_triangles(scene)};
  mesh.traits = vertex_traits(scene, mesh.points);
  find_seams(scene, weld_scene(scene, world), mesh);
  return mesh;
}

std::vector<Triangle> collapse_edges(const JoinedMesh& mesh, std::size_t most, unsigned options) {
  constexpr std::size_t trait_count = sizeof(VertexTraits) / sizeof(float);
  const std::vector<float> worths(trait_count, 1);
  std::vector<Triangle> left(mesh.triangles.size());
  const std::size_t corners = meshopt_simplifyWithAttributes(
      left[0].data(), mesh.triangles[0].data(), 3 * mesh.triangles.size(), &mesh.positions[0].x,
      mesh.positions.size(), sizeof(Vec3), &mesh.traits[0].normal.x, sizeof(VertexTraits),
      worths.data(), trait_count, mesh.locks.data(), 3 * most, most_error,
      options | meshopt_SimplifyPermissive, nullptr);
  left.resize(corners / 3);
  return left;
}

void keep_triangles(Surface& surface, std::vector<VertexIndex> corners) {
  std::vector<VertexIndex> used = corners;
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (VertexIndex& corner : corners)
    corner = std::ranges::lower_bound(used, corner) - used.begin();
  meshopt_optimizeVertexCache(corners.data(), corners.data(), corners.size(), used.size());
  surface.face_sizes = {};
  select_vertices(surface, used, std::move(corners));
}

/// Gives each node a mesh of its own, of those triangles. A mesh with none left is removed.
void store_triangles(Scene& scene, const JoinedMesh& joined, std::span<const Triangle> triangles) {
  std::vector<std::vector<std::vector<VertexIndex>>> corners(scene.nodes.size());
  for (std::size_t n = 0; n < corners.size(); ++n) {
    const MeshIndex mesh = scene.nodes[n].mesh;
    if (mesh != none) corners[n].resize(scene.meshes[mesh].surfaces.size());
  }
  for (const Triangle& triangle : triangles) {
    const auto [a, b, c] = triangle;
    if (!joined.share_surface(a, b) || !joined.share_surface(a, c)) continue;
    std::vector<VertexIndex>& list = corners[joined.points[a].node][joined.points[a].surface];
    for (const VertexIndex corner : triangle) list.push_back(joined.points[corner].vertex);
  }
  std::vector<Mesh> meshes;
  for (std::size_t n = 0; n < corners.size(); ++n) {
    Node& node = scene.nodes[n];
    if (node.mesh == none) continue;
    Mesh mesh = scene.meshes[node.mesh];
    for (std::size_t s = 0; s < mesh.surfaces.size(); ++s) {
      Surface& surface = mesh.surfaces[s];
      if (surface.topology == Topology::polygons) keep_triangles(surface, std::move(corners[n][s]));
    }
    std::erase_if(mesh.surfaces, [](const Surface& it) { return it.corners.empty(); });
    if (mesh.surfaces.empty()) {
      node.mesh = node.skin = none;
      continue;
    }
    node.mesh = std::ssize(meshes);
    meshes.push_back(std::move(mesh));
  }
  scene.meshes = std::move(meshes);
}

void measure_error(const JoinedMesh& mesh, std::span<const Triangle> left, LodReport& report) {
  const NearestSurface nearest(mesh.positions, left);
  std::vector<float> errors(mesh.positions.size(), -1);
  for (const Triangle& triangle : mesh.triangles) {
    for (const VertexIndex corner : triangle) errors[corner] = 0;
  }
  parallel_blocks(errors.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) {
      if (errors[v] == 0)
        errors[v] = nearest.to(mesh.positions[v]).value_or(NearestPoint()).distance;
    }
  });
  std::erase(errors, -1.0f);
  report.worst_error_m = std::ranges::max(errors);
  report.mean_error_m = std::accumulate(errors.begin(), errors.end(), 0.0) / errors.size();
}

}  // namespace

std::size_t triangle_count(const Scene& scene) { return scene_triangles(scene).size(); }

LodReport simplify_meshes(Scene& scene, std::size_t most_triangles) {
  const std::size_t count = triangle_count(scene);
  LodReport report{count, count};
  if (count <= most_triangles) return report;
  const JoinedMesh mesh = join_meshes(scene);
  // Small loose pieces, such as buttons, go once they matter less than the next edge.
  std::vector<Triangle> left = collapse_edges(mesh, most_triangles, meshopt_SimplifyPrune);
  if (left.empty()) return report;
  measure_error(mesh, left, report);
  store_triangles(scene, mesh, left);
  report.triangles = triangle_count(scene);
  return report;
}

}  // namespace ossa
