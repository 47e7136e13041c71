#include "support/clothes.h"

#include "ossa/body/mannequin.h"
#include "ossa/geometry/morph_target.h"
#include "ossa/humanoid/find.h"

namespace ossa {

Scene shapely_mannequin() {
  Scene scene = make_mannequin();
  const Wearer wearer = wearer_of(scene);
  std::vector<Vec3> swelling;
  std::vector<Vec3> growth;
  for (const VertexIndex v : wearer.skin.welded) {
    const Vec3 p = wearer.skin.positions[v];
    const float belly = ease(0.3f, 0, std::abs(p.y - 1.1f)) * ease(0.3f, 0.2f, std::abs(p.x));
    swelling.push_back(0.05f * belly * unit(horizontal(p)));
    growth.push_back(0.1f * p);
  }
  add_morph(scene, {"heavy", MorphKind::shape}, swelling);
  Morph tall{"tall", MorphKind::shape};
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    tall.joint_offsets.push_back({n, 0.1f * scene.nodes[n].rest.translation});
  }
  add_morph(scene, tall, growth);
  return scene;
}

Wearer wearer_of(const Scene& scene) { return wearer_of(scene, *find_humanoid(scene).humanoid); }

Scene bare_mesh(std::vector<Vec3> positions, std::span<const Triangle> triangles) {
  std::vector<VertexIndex> corners;
  for (const Triangle& it : triangles) corners.insert(corners.end(), it.begin(), it.end());
  Surface surface{.corners = std::move(corners), .material = 0};
  surface.normals = vertex_normals(positions, triangles);
  surface.positions = std::move(positions);
  return {.nodes = {{.name = "mesh", .mesh = 0}},
          .meshes = {{"mesh", {surface}}},
          .materials = {{.name = "cloth", .metallic = 0}}};
}

GearItem lifted_skin(const Wearer& wearer, float low, float high, float gap, float half_width) {
  const auto within = [&](VertexIndex v) {
    const Vec3 p = wearer.skin.positions[v];
    return p.y > low && p.y < high && std::abs(p.x) < half_width;
  };
  std::vector<int> copy(wearer.normals.size(), none);
  std::vector<VertexIndex> sources;
  std::vector<Triangle> triangles;
  for (Triangle triangle : wearer.skin.triangles) {
    if (!std::ranges::all_of(triangle, within)) continue;
    for (VertexIndex& v : triangle) {
      if (copy[v] == none) {
        copy[v] = std::ssize(sources);
        sources.push_back(v);
      }
      v = copy[v];
    }
    triangles.push_back(triangle);
  }
  const auto lifted = [&](const std::vector<Vec3>& skin) {
    const std::vector<Vec3> normals = vertex_normals(skin, wearer.skin.triangles);
    std::vector<Vec3> points(sources.size());
    std::ranges::transform(sources, points.begin(),
                           [&](VertexIndex v) { return skin[v] + gap * normals[v]; });
    return points;
  };
  GearItem item = item_from(bare_mesh(lifted(wearer.skin.positions), triangles), "band");
  for (const VertexIndex v : item.shape.first) item.weights.push_back(wearer.weights[sources[v]]);
  for (const WearerMorph& morph : wearer.morphs) {
    item.morphed.push_back(at_welded(item.shape, lifted(morph.positions)));
  }
  return item;
}

float least_gap(const Wearer& wearer, const GearItem& item, int morph) {
  const std::vector<Vec3>& skin =
      morph == none ? wearer.skin.positions : wearer.morphs[morph].positions;
  const std::vector<Vec3> normals = vertex_normals(skin, wearer.skin.triangles);
  const NearestSurface nearest(skin, wearer.skin.triangles);
  float least = infinity;
  for (const Vec3 point : morph == none ? item.shape.positions : item.morphed[morph]) {
    const NearestPoint below = *nearest.to(point);
    const Vec3 normal = blend(normals, wearer.skin.triangles[below.triangle], below.weights);
    least = std::min(least, std::copysign(below.distance, dot(point - below.position, normal)));
  }
  return least;
}

}  // namespace ossa
