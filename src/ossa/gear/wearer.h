#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ossa/geometry/nearest.h"
#include "ossa/geometry/topology.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/pose.h"
#include "ossa/model/weights.h"

namespace ossa {

/// The wearer under one morph target, in the same pose.
struct WearerMorph {
  MorphTarget target;
  MorphKind kind = MorphKind::shape;
  std::vector<Vec3> positions;  ///< Of the welded skin.
  std::vector<Mat4> world;      ///< Of each node: a shape moves joints and sockets.
};

/// The body that gear is fitted to: its skin without any gear or morph, standing in the world.
/// It stays true while items and nodes are appended to its scene.
struct Wearer {
  Humanoid body;
  /// The rest pose or, where that is no stance (a stride, say), the bind pose.
  Pose pose;
  std::vector<Mat4> world;
  Quat facing;       ///< Turns a body that stands along +Y and faces +Z into this one.
  float height = 0;  ///< From its soles to the top of its head.

  /// `skin.welded` and `skin.first` count the vertices of `nodes` alone, surface after surface.
  WeldedMesh skin;
  std::vector<NodeIndex> nodes;  ///< Those that show the skin; the largest mesh's is first.
  // One value for each welded vertex.
  std::vector<Vec3> normals;
  std::vector<Weights> weights;
  std::vector<int> patches;  ///< Positions in Scene::patches, or `none`.
  NearestSurface nearest;

  /// Every target of the body, in the order in which its largest mesh has them.
  std::vector<WearerMorph> morphs;
  std::vector<NodeIndex> parents;  ///< Of each node.

  /// Lengths in gear code suit a body of 1.75 m, and are multiplied by this.
  float size() const { return height / 1.75f; }
};

/// A scene without any skin to dress is an Error. Unskinned meshes of a skinned character, such as
/// a sword in its hand, are no part of its skin.
Wearer wearer_of(const Scene& scene, const Humanoid& body);

/// The nodes that show gear, from the lowest layer to the highest.
std::vector<NodeIndex> worn_nodes(const Scene& scene);

/// A copy of the scene, without clips, at rest in a wearer's pose and under one target or none.
Scene standing_scene(Scene scene, std::span<const Transform> pose, MorphTarget target = {});

/// The vertices of some nodes' meshes as the scene stands at rest, morphs included: node after node
/// as they are given, and surface after surface.
std::vector<Vec3> points_at_rest(const Scene& scene, std::span<const NodeIndex> nodes);
/// Their triangles and their weights, with the same numbering. A rigid mesh follows its node.
std::vector<Triangle> triangles_of(const Scene& scene, std::span<const NodeIndex> nodes);
std::vector<Weights> weights_of(const Scene& scene, std::span<const NodeIndex> nodes);

/// Runs an edit that adds joints or skins while no shape is applied, and then restores the shape.
void on_base_shape(Scene& scene, const std::function<void()>& edit);

/// One of the values that were given for each vertex before welding.
template <class T>
std::vector<T> at_welded(const WeldedMesh& mesh, const std::vector<T>& given) {
  std::vector<T> values;
  values.reserve(mesh.first.size());
  for (const VertexIndex first : mesh.first) values.push_back(given[first]);
  return values;
}

/// Mixes the values at a triangle's corners.
inline Vec3 blend(std::span<const Vec3> values, const Triangle& triangle, Vec3 shares) {
  return shares.x * values[triangle[0]] + shares.y * values[triangle[1]] +
         shares.z * values[triangle[2]];
}
Weights blend(std::span<const Weights> values, const Triangle& triangle, Vec3 shares);

}  // namespace ossa
