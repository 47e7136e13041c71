#include "ossa/gear/cover.h"

#include "ossa/base/parallel.h"
#include "ossa/formats/polygons/polygon_mesh.h"
#include "ossa/geometry/rays.h"
#include "ossa/model/edit.h"

namespace ossa {
namespace {

constexpr float cover_reach_m = 0.1f;  ///< Cloth further off than this covers nothing.
constexpr float deepest_poke_m = 0.01f;
/// In folds as tight as a fingernail's, a few vertices have normals that say nothing.
constexpr float stray_share = 0.003f;
constexpr float cone_slope = 0.5f;     ///< About 27 degrees.
constexpr float same_point_m = 3e-4f;  ///< Recorded points are rounded to a tenth of a millimetre.

enum class Sight : char { open, covered, crease };

std::uint32_t hash_of(std::span<const Triangle> triangles) {
  std::uint32_t hash = 2166136261U;  // FNV-1a, a word at a time.
  for (const Triangle& triangle : triangles) {
    for (const VertexIndex v : triangle) hash = (hash ^ v) * 16777619U;
  }
  return hash;
}

/// What each vertex of the skin looks out on.
std::vector<Sight> sights(const Wearer& wearer, const WeldedMesh& item) {
  const RayCaster cloth(item.positions, item.triangles);
  const RayCaster skin(wearer.skin.positions, wearer.skin.triangles);
  const float reach = cover_reach_m * wearer.size();
  const auto look = [&](Vec3 from, Vec3 direction) {
    const auto hit = cloth.nearest({from, direction, 0, reach});
    if (skin.blocked({from, direction, 1e-4f * wearer.size(), hit ? hit->t : reach})) {
      return Sight::crease;
    }
    if (!hit) return Sight::open;
    // A hand that hangs beside a trouser leg sees it too, but from outside.
    const Vec3 point = from + hit->t * direction;
    const bool outside = dot(point - wearer.nearest.to(point)->position, direction) < 0;
    return outside && hit->front ? Sight::open : Sight::covered;
  };
  // Skin that comes through is still skin that the item should cover.
  const auto pokes_through = [&](Vec3 from, Vec3 normal) {
    const auto hit = cloth.nearest({from, -normal, 0, deepest_poke_m * wearer.size()});
    return hit && hit->front && !skin.blocked({from, -normal, 1e-4f * wearer.size(), hit->t});
  };
  std::vector<Sight> seen(wearer.normals.size(), Sight::crease);
  parallel_blocks(seen.size(), 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) {
      const Vec3 normal = wearer.normals[v];
      if (normal == Vec3(0)) continue;
      seen[v] = look(wearer.skin.positions[v], normal);
      if (seen[v] != Sight::covered) {
        if (pokes_through(wearer.skin.positions[v], normal)) seen[v] = Sight::covered;
        continue;
      }
      const Vec3 a = cone_slope * unit(any_perpendicular(normal));
      const Vec3 b = cross(normal, a);
      const bool leaks = std::ranges::any_of(std::array{a, b, -a, -b}, [&](Vec3 lean) {
        const Vec3 from = wearer.skin.positions[v];
        const Vec3 direction = unit(normal + lean);
        return !cloth.blocked({from, direction, 0, reach}) && look(from, direction) == Sight::open;
      });
      if (leaks) seen[v] = Sight::open;
    }
  });
  return seen;
}

bool is_opaque(const GearItem& item) {
  return std::ranges::all_of(item.mesh.surfaces, [&](const Surface& surface) {
    return surface.material == none ||
           item.source.materials[surface.material].alpha_mode == AlphaMode::opaque;
  });
}

std::vector<std::string> hidden_patches(const Scene& scene, const Wearer& wearer,
                                        std::span<const Sight> seen) {
  std::vector<std::array<int, 3>> counts(scene.patches.size());
  for (std::size_t v = 0; v < seen.size(); ++v) {
    if (wearer.patches[v] != none) ++counts[wearer.patches[v]][static_cast<int>(seen[v])];
  }
  std::vector<std::string> names;
  for (std::size_t p = 0; p < counts.size(); ++p) {
    const auto [open, covered, crease] = counts[p];
    if (open < stray_share * covered) names.push_back(scene.patches[p]);
  }
  return names;
}

int remove_faces(Surface& surface, const std::vector<bool>& hidden) {
  if (surface.patches.empty() || surface.topology != Topology::polygons) return 0;
  std::vector<VertexIndex> corners;
  std::vector<std::uint32_t> sizes;
  int removed = 0;
  std::span<const VertexIndex> rest = surface.corners.span();
  for (const std::uint32_t size : face_sizes_of(surface)) {
    const auto face = rest.first(size);
    rest = rest.subspan(size);
    if (std::ranges::all_of(face, [&](VertexIndex v) { return hidden[surface.patches[v]]; })) {
      ++removed;
      continue;
    }
    corners.insert(corners.end(), face.begin(), face.end());
    sizes.push_back(size);
  }
  if (removed == 0) return 0;
  std::vector<VertexIndex> kept = corners;
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  for (VertexIndex& v : corners) v = std::ranges::lower_bound(kept, v) - kept.begin();
  if (!surface.face_sizes.empty()) surface.face_sizes = std::move(sizes);
  select_vertices(surface, kept, std::move(corners));
  return removed;
}

}  // namespace

void record_cover(const Scene& scene, const Wearer& wearer, GearItem& item) {
  const std::vector<Sight> seen = sights(wearer, item.shape);
  std::vector<VertexIndex> vertices;
  std::vector<Vec3> points;
  for (VertexIndex v = 0; v < seen.size(); ++v) {
    if (seen[v] != Sight::covered) continue;
    vertices.push_back(v);
    points.push_back(wearer.skin.positions[v]);
  }
  item.wear.covers = {hash_of(wearer.skin.triangles), std::move(vertices), std::move(points)};
  item.wear.hides.clear();
  if (is_opaque(item)) item.wear.hides = hidden_patches(scene, wearer, seen);
}

std::vector<bool> covered_skin(const Wearer& wearer, const Wear& wear) {
  std::vector<bool> covered(wearer.skin.positions.size());
  if (wear.covers.vertices.empty()) return covered;
  if (wear.covers.skin_hash == hash_of(wearer.skin.triangles)) {
    for (const VertexIndex v : wear.covers.vertices) {
      if (v < covered.size()) covered[v] = true;
    }
    return covered;
  }
  const NearestSurface recorded(wear.covers.points.span());
  for (std::size_t v = 0; v < covered.size(); ++v) {
    covered[v] = recorded.to(wearer.skin.positions[v], same_point_m).has_value();
  }
  return covered;
}

int remove_hidden_skin(Scene& scene) {
  std::vector<bool> hidden;
  hidden.reserve(scene.patches.size());
  for (const std::string& patch : scene.patches) {
    hidden.push_back(std::ranges::any_of(scene.meshes, [&](const Mesh& mesh) {
      return mesh.wear && std::ranges::count(mesh.wear->hides, patch) > 0;
    }));
  }
  int removed = 0;
  for (Mesh& mesh : scene.meshes) {
    if (mesh.wear) continue;
    for (Surface& surface : mesh.surfaces) removed += remove_faces(surface, hidden);
    std::erase_if(mesh.surfaces, [](const Surface& it) { return it.positions.empty(); });
  }
  return removed;
}

}  // namespace ossa
