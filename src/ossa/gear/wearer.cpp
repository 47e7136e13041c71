#include "ossa/gear/wearer.h"

#include "ossa/base/error.h"
#include "ossa/base/parallel.h"
#include "ossa/humanoid/stance.h"
#include "ossa/model/shape.h"
#include "ossa/model/wear.h"
#include "ossa/runtime/skin.h"

namespace ossa {
namespace {

std::size_t vertex_count(const Mesh& mesh) {
  std::size_t count = 0;
  for (const Surface& surface : mesh.surfaces) count += surface.positions.size();
  return count;
}

/// The scene with one node's mesh and no other.
Scene showing_only(Scene scene, NodeIndex shown) {
  scene.meshes = {scene.meshes[scene.nodes[shown].mesh]};
  for (Node& node : scene.nodes) node.mesh = none;
  scene.nodes[shown].mesh = 0;
  return scene;
}

std::vector<NodeIndex> skin_nodes(const Scene& scene, const Humanoid& body) {
  const NodeIndex thigh = body[Role::left_upper_leg];
  const bool is_skinned =
      std::ranges::any_of(scene.nodes,
                          [&](const Node& node) {
                            return node.mesh != none && node.skin != none &&
                                   !scene.meshes[node.mesh].wear &&
                                   std::ranges::count(scene.skins[node.skin].joints, thigh) > 0;
                          }) &&
      moves_skin(scene, thigh);
  std::vector<NodeIndex> nodes;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    if (node.mesh == none || scene.meshes[node.mesh].wear) continue;
    if (node.skin != none || !is_skinned) nodes.push_back(n);
  }
  std::ranges::stable_sort(nodes, std::greater(), [&](NodeIndex n) {
    return vertex_count(scene.meshes[scene.nodes[n].mesh]);
  });
  return nodes;
}

std::vector<int> patches_of(const Scene& scene, std::span<const NodeIndex> nodes) {
  std::vector<int> patches;
  for (const NodeIndex n : nodes) {
    for (const Surface& surface : scene.meshes[scene.nodes[n].mesh].surfaces) {
      if (surface.patches.empty()) patches.insert(patches.end(), surface.positions.size(), none);
      patches.insert(patches.end(), surface.patches.begin(), surface.patches.end());
    }
  }
  return patches;
}

std::vector<WearerMorph> morphs_of(const Scene& scene, const Wearer& wearer) {
  std::vector<WearerMorph> morphs;
  for (const NodeIndex n : wearer.nodes) {
    for (const MorphTarget& target : scene.meshes[scene.nodes[n].mesh].targets) {
      const bool listed = std::ranges::any_of(morphs, [&](const WearerMorph& it) {
        return it.target.morph == target.morph && it.target.full_at == target.full_at;
      });
      if (!listed) morphs.push_back({target, scene.morphs[target.morph].kind});
    }
  }
  parallel_for(morphs.size(), [&](std::size_t m) {
    const Scene shaped = standing_scene(scene, wearer.pose, morphs[m].target);
    morphs[m].positions = at_welded(wearer.skin, points_at_rest(shaped, wearer.nodes));
    morphs[m].world = world_matrices(shaped, rest_pose(shaped).local);
  });
  return morphs;
}

Pose standing_pose(const Scene& base, const Humanoid& body) {
  Pose rest = rest_pose(base).local;
  return upright_turn(body, world_transforms(base, rest)) ? rest : bind_pose(base).local;
}

Quat facing_of(const Humanoid& body, std::span<const Transform> world) {
  const BodyAxes axes = trunk_axes(body, world);
  const Vec3 up = nearest_axis(axes.up);
  const Quat turn = turn_between(axis_y, axis_x, up, axes.left);
  const Quat square_on = nearest_quarter_turns(turn);
  return angle_between(turn, square_on) < radians(5) ? square_on : turn;
}

}  // namespace

Wearer wearer_of(const Scene& scene, const Humanoid& body) {
  Pose pose = standing_pose(standing_scene(scene, {}), body);
  const Scene standing = standing_scene(scene, pose);
  std::vector<NodeIndex> nodes = skin_nodes(scene, body);
  const std::vector<Vec3> points = points_at_rest(standing, nodes);
  const Quat facing = facing_of(body, world_transforms(standing, pose));
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(conjugate(facing) * point);
  WeldedMesh skin = weld(points, triangles_of(scene, nodes), 2e-6f * length(bounds.size()));
  if (skin.triangles.empty() || !(bounds.size().y > 0)) {
    fail("has a skeleton, but no skin to dress; give a rigged character");
  }
  Wearer wearer{.body = body,
                .world = world_matrices(standing, pose),
                .facing = facing,
                .height = bounds.size().y,
                .normals = vertex_normals(skin.positions, skin.triangles),
                .weights = at_welded(skin, weights_of(scene, nodes)),
                .patches = at_welded(skin, patches_of(scene, nodes)),
                .nearest = NearestSurface(skin.positions, skin.triangles)};
  wearer.pose = std::move(pose);
  wearer.skin = std::move(skin);
  wearer.nodes = std::move(nodes);
  wearer.morphs = morphs_of(scene, wearer);
  for (const Node& node : scene.nodes) wearer.parents.push_back(node.parent);
  return wearer;
}

std::vector<NodeIndex> worn_nodes(const Scene& scene) {
  std::vector<NodeIndex> nodes;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (scene.nodes[n].mesh != none && scene.meshes[scene.nodes[n].mesh].wear) nodes.push_back(n);
  }
  std::ranges::stable_sort(
      nodes, {}, [&](NodeIndex n) { return scene.meshes[scene.nodes[n].mesh].wear->layer; });
  return nodes;
}

Scene standing_scene(Scene scene, std::span<const Transform> pose, MorphTarget target) {
  scene.clips.clear();
  scene.skinning = Skinning::linear;
  set_shape(scene, {});
  for (std::size_t n = 0; n < pose.size(); ++n) scene.nodes[n].rest = pose[n];
  for (Morph& morph : scene.morphs) morph.rest_weight = 0;
  if (target.morph == none) return scene;
  Morph& morph = scene.morphs[target.morph];
  if (morph.kind == MorphKind::shape) {
    set_shape(scene, std::array{MorphWeight{morph.name, target.full_at}});
  }
  morph.rest_weight = target.full_at;
  return scene;
}

std::vector<Vec3> points_at_rest(const Scene& scene, std::span<const NodeIndex> nodes) {
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  const std::vector<float> morph_weights = morph_weights_at(scene, nullptr, 0);
  std::vector<Vec3> points;
  for (const NodeIndex n : nodes) {
    Skinner skinner(showing_only(scene, n));
    points.resize(points.size() + skinner.vertex_count());
    skinner.deform(world, morph_weights, std::span(points).last(skinner.vertex_count()));
  }
  return points;
}

std::vector<Triangle> triangles_of(const Scene& scene, std::span<const NodeIndex> nodes) {
  std::vector<Triangle> triangles;
  VertexIndex first = 0;
  for (const NodeIndex n : nodes) {
    for (const auto [a, b, c] : scene_triangles(showing_only(scene, n))) {
      triangles.push_back({first + a, first + b, first + c});
    }
    first += vertex_count(scene.meshes[scene.nodes[n].mesh]);
  }
  return triangles;
}

std::vector<Weights> weights_of(const Scene& scene, std::span<const NodeIndex> nodes) {
  std::vector<Weights> all;
  for (const NodeIndex n : nodes) {
    for (Weights& weights : skin_weights(showing_only(scene, n))) {
      all.push_back(weights.empty() ? Weights{{n, 1}} : std::move(weights));
    }
  }
  return all;
}

void on_base_shape(Scene& scene, const std::function<void()>& edit) {
  std::vector<MorphWeight> shape;
  for (const Morph& morph : scene.morphs) {
    if (morph.kind != MorphKind::shape || morph.rest_weight == 0) continue;
    shape.push_back({morph.name, morph.rest_weight});
  }
  if (!shape.empty()) set_shape(scene, {});
  edit();
  if (!shape.empty()) set_shape(scene, shape);
}

Weights blend(std::span<const Weights> values, const Triangle& triangle, Vec3 shares) {
  Weights mixed;
  for (int corner = 0; corner < 3; ++corner) {
    add_weights(mixed, values[triangle[corner]], shares[corner]);
  }
  return mixed;
}

}  // namespace ossa
