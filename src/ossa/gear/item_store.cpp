// From an item's positions in the world to a mesh that skinning brings back there.

#include "ossa/base/parallel.h"
#include "ossa/gear/borrow.h"
#include "ossa/gear/item.h"
#include "ossa/model/edit.h"

namespace ossa {
namespace {

/// A morph that moves a vertex by less than this share of the body's height leaves it alone.
constexpr float least_offset = 1e-5f;

/// The skin that the body's largest mesh has, or a longer copy if that lacks some of the joints.
SkinIndex skin_for(Scene& scene, SkinIndex usual, std::span<const Weights> weights) {
  Skin skin = usual == none ? Skin() : scene.skins[usual];
  std::vector<bool> lacking(scene.nodes.size());
  for (const Weights& vertex : weights) {
    for (const JointWeight& it : vertex) lacking[it.joint] = true;
  }
  for (const NodeIndex joint : skin.joints) lacking[joint] = false;
  if (std::ranges::count(lacking, true) == 0) return usual;

  const std::vector<Mat4> bind = world_matrices(scene, bind_pose(scene).local);
  Mat4 mesh_to_world(1);
  for (std::size_t j = 0; j < skin.joints.size(); ++j) {
    if (!moves_skin(scene, skin.joints[j])) continue;
    mesh_to_world = bind[skin.joints[j]] * skin.inverse_binds[j];
    break;
  }
  for (NodeIndex n = 0; n < std::ssize(lacking); ++n) {
    if (!lacking[n]) continue;
    skin.joints.push_back(n);
    skin.inverse_binds.push_back(inverse(bind[n]) * mesh_to_world);
  }
  scene.skins.push_back(std::move(skin));
  return std::ssize(scene.skins) - 1;
}

/// The points of the node's mesh that `standing` shows at `positions`.
std::vector<Vec3> in_mesh_space(const Scene& standing, NodeIndex node,
                                std::span<const Vec3> positions, std::span<const Weights> weights) {
  std::vector<Mat4> palette = world_matrices(standing, rest_pose(standing).local);
  const Mat4 to_node = inverse(palette[node]);
  if (const SkinIndex index = standing.nodes[node].skin; index != none) {
    const Skin& skin = standing.skins[index];
    const std::vector<Mat4> world = palette;
    for (std::size_t j = 0; j < skin.joints.size(); ++j) {
      palette[skin.joints[j]] = world[skin.joints[j]] * skin.inverse_binds[j];
    }
  }
  std::vector<Vec3> points(positions.size());
  for (std::size_t v = 0; v < points.size(); ++v) {
    if (weights.empty()) {
      points[v] = transform_point(to_node, positions[v]);
      continue;
    }
    Mat4 skinning(0);
    for (const auto [joint, weight] : weights[v]) skinning += weight * palette[joint];
    points[v] = inverse(Mat3(skinning)) * (positions[v] - Vec3(skinning[3]));
    if (!is_finite(points[v])) points[v] = positions[v];
  }
  return points;
}

/// How the faces round each vertex of a surface turn as it goes to `moved`. Copies of a point turn
/// alike, so that seams stay unseen. `welded` gives each vertex's place in `moved`.
std::vector<Quat> turns_to(const Surface& surface, std::span<const VertexIndex> welded,
                           std::span<const Vec3> moved) {
  std::vector<Quat> sums(moved.size(), quat_xyzw(0, 0, 0, 0));
  const Shared<Vec3>& from = surface.positions;
  for (const auto [a, b, c] : triangulate(surface)) {
    const Vec3 old_edge = from[b] - from[a];
    const Vec3 old_normal = unit(cross(unit(old_edge), unit(from[c] - from[a])));
    const Vec3 edge = moved[welded[b]] - moved[welded[a]];
    const Vec3 normal = cross(edge, moved[welded[c]] - moved[welded[a]]);
    if (old_normal == Vec3(0) || unit(normal) == Vec3(0)) continue;
    const Quat turn =
        length(normal) * turn_between(old_normal, unit(old_edge), unit(normal), unit(edge));
    for (const VertexIndex v : {welded[a], welded[b], welded[c]}) {
      sums[v] += dot(sums[v], turn) < 0 ? -turn : turn;
    }
  }
  std::vector<Quat> turns;
  turns.reserve(welded.size());
  for (const VertexIndex v : welded) turns.push_back(normalize(sums[v]));
  return turns;
}

void move_surface(Surface& surface, std::span<const VertexIndex> welded,
                  std::span<const Vec3> moved) {
  const std::vector<Quat> turns = turns_to(surface, welded, moved);
  std::vector<Vec3> positions(welded.size());
  std::vector<Vec3> normals = surface.normals.copy();
  std::vector<Vec4> tangents = surface.tangents.copy();
  for (std::size_t v = 0; v < welded.size(); ++v) {
    positions[v] = moved[welded[v]];
    if (!normals.empty()) normals[v] = turns[v] * normals[v];
    if (!tangents.empty()) tangents[v] = Vec4(turns[v] * Vec3(tangents[v]), tangents[v].w);
  }
  surface.positions = std::move(positions);
  surface.normals = std::move(normals);
  surface.tangents = std::move(tangents);
}

MorphDeltas deltas_to(const Surface& surface, std::span<const VertexIndex> welded,
                      std::span<const Vec3> moved, float least) {
  if (moved.empty()) return {};
  std::vector<VertexIndex> vertices;
  std::vector<Vec3> offsets;
  for (VertexIndex v = 0; v < welded.size(); ++v) {
    const Vec3 offset = moved[welded[v]] - surface.positions[v];
    if (length(offset) <= least) continue;
    vertices.push_back(v);
    offsets.push_back(offset);
  }
  std::vector<Vec3> normals;
  if (!vertices.empty() && !surface.normals.empty()) {
    const std::vector<Quat> turns = turns_to(surface, welded, moved);
    for (const VertexIndex v : vertices) {
      normals.push_back(turns[v] * surface.normals[v] - surface.normals[v]);
    }
  }
  return {std::move(vertices), std::move(offsets), std::move(normals)};
}

Influences influences_of(const Skin& skin, std::span<const VertexIndex> welded,
                         std::span<const Weights> weights) {
  std::vector<std::uint32_t> first{0};
  std::vector<Influence> items;
  for (const VertexIndex v : welded) {
    for (const auto [joint, weight] : weights[v]) {
      const std::uint32_t slot = std::ranges::find(skin.joints, joint) - skin.joints.begin();
      if (weight > 0) items.push_back({slot, weight});
    }
    first.push_back(items.size());
  }
  return {std::move(first), std::move(items)};
}

/// Under Skinning::blend, cloth takes the share of dual quaternions that the skin below it has.
std::vector<float> dual_shares_of(const Scene& scene, const Wearer& wearer, const GearItem& item) {
  if (scene.skinning != Skinning::blend || item.weights.empty()) return {};
  std::vector<float> of_skin;
  for (const NodeIndex n : wearer.nodes) {
    for (const Surface& surface : scene.meshes[scene.nodes[n].mesh].surfaces) {
      if (surface.dual_shares.empty()) of_skin.resize(of_skin.size() + surface.positions.size());
      of_skin.insert(of_skin.end(), surface.dual_shares.begin(), surface.dual_shares.end());
    }
  }
  std::vector<float> shares(item.shape.welded.size());
  for (std::size_t v = 0; v < shares.size(); ++v) {
    const auto below = wearer.nearest.to(item.shape.positions[item.shape.welded[v]]);
    for (int corner = 0; below && corner < 3; ++corner) {
      const VertexIndex at = wearer.skin.triangles[below->triangle][corner];
      shares[v] += below->weights[corner] * of_skin[wearer.skin.first[at]];
    }
    shares[v] = std::clamp(shares[v], 0.0f, 1.0f);
  }
  return shares;
}

}  // namespace

void update_item(Scene& scene, const Wearer& wearer, NodeIndex node, const GearItem& item) {
  if (!item.weights.empty()) {
    SkinIndex& skin = scene.nodes[node].skin;
    const SkinIndex usual = skin != none ? skin : scene.nodes[wearer.nodes.front()].skin;
    on_base_shape(scene, [&] { skin = skin_for(scene, usual, item.weights); });
  }
  const std::vector<Vec3> base =
      in_mesh_space(standing_scene(scene, wearer.pose), node, item.shape.positions, item.weights);
  std::vector<std::vector<Vec3>> morphed(wearer.morphs.size());
  parallel_for(std::min(morphed.size(), item.morphed.size()), [&](std::size_t m) {
    const Scene shaped = standing_scene(scene, wearer.pose, wearer.morphs[m].target);
    morphed[m] = in_mesh_space(shaped, node, item.morphed[m], item.weights);
  });
  Bounds in_mesh;
  Bounds in_world;
  for (const Vec3 point : base) in_mesh.add(point);
  for (const Vec3 point : item.shape.positions) in_world.add(point);
  const float least =
      least_offset * wearer.height * length(in_mesh.size()) / length(in_world.size());
  const std::vector<float> dual_shares = dual_shares_of(scene, wearer, item);

  Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
  mesh.wear = std::make_shared<const Wear>(item.wear);
  mesh.targets.clear();
  for (const WearerMorph& morph : wearer.morphs) mesh.targets.push_back(morph.target);
  std::ptrdiff_t first = 0;
  for (Surface& surface : mesh.surfaces) {
    const auto welded = std::span(item.shape.welded).subspan(first, surface.positions.size());
    move_surface(surface, welded, base);
    surface.deltas.resize(morphed.size());
    parallel_for(morphed.size(), [&](std::size_t m) {
      surface.deltas[m] = deltas_to(surface, welded, morphed[m], least);
    });
    if (!item.weights.empty()) {
      surface.influences = influences_of(scene.skins[scene.nodes[node].skin], welded, item.weights);
    }
    if (!dual_shares.empty()) {
      const auto own = std::span(dual_shares).subspan(first, welded.size());
      surface.dual_shares = std::vector(own.begin(), own.end());
    }
    first += std::ssize(welded);
  }
}

NodeIndex add_item(Scene& scene, const Wearer& wearer, const GearItem& item) {
  Mesh mesh = item.mesh;
  mesh.name = unused_node_name(scene, mesh.name);
  borrow_materials(scene, item.source, mesh);
  Node node{.name = mesh.name, .mesh = static_cast<MeshIndex>(scene.meshes.size())};
  if (item.weights.empty()) {
    node.parent = item.holder;
    node.rest = item.in_holder;
  }
  scene.meshes.push_back(std::move(mesh));
  const NodeIndex added = add_node(scene, std::move(node));
  update_item(scene, wearer, added, item);
  return added;
}

}  // namespace ossa
