#pragma once

#include <span>
#include <vector>

#include "ossa/body/morph/matching.h"
#include "ossa/gear/item.h"

// How a garment lies on a skin: what every later stage goes by.
namespace ossa::tailoring {

using morphing::OuterSkin;
using morphing::SurfaceGraph;

/// A point inside a triangle, which goes wherever the corners go.
struct MeshPoint {
  Triangle corners{};
  Vec3 shares{1, 0, 0};

  Vec3 in(std::span<const Vec3> values) const { return blend(values, corners, shares); }
};

/// The skin that one vertex of cloth belongs to.
struct SkinAnchor {
  MeshPoint at;
  Vec3 point{0};        ///< Where that was when the cloth was bound.
  float gap = 0;        ///< Negative under the skin.
  float agreement = 0;  ///< 1 where cloth and skin are parallel, 0 where they are at right angles.
};

/// Smooths a field along a surface, over a distance that each vertex has for itself. So the values
/// of vertices with short radii spread into regions with long ones.
class Blur {
 public:
  Blur(const SurfaceGraph& graph, std::span<const float> radii);
  Blur(const SurfaceGraph& graph, float radius)
      : Blur(graph, std::vector(graph.areas.size(), radius)) {}

  std::vector<Vec3> operator()(std::span<const Vec3> field) const;

 private:
  std::vector<double> mass_;
  morphing::Diffusion diffusion_;
};

/// A connected piece that must not bend: a buckle, a plate, a bag.
struct RigidPiece {
  std::vector<VertexIndex> vertices;
  bool wraps = false;  ///< It goes round the body, as a helmet does, and so can only grow.
  std::vector<VertexIndex> below;  ///< Under a piece that stands off the body, the skin's vertices.
};

/// Two sheets of one garment, such as a pocket and the shirt below it.
struct Overlap {
  MeshPoint upper;
  MeshPoint lower;
  float apart = 0;  ///< The least that must stay between them.
};

struct Cloth {
  float size = 1;  ///< See Wearer::size.
  std::vector<Triangle> triangles;
  Shells pieces;
  SurfaceGraph graph;          ///< Ties pieces that touch, so that they move together.
  std::vector<float> lengths;  ///< Of its edges.
  std::vector<SkinAnchor> anchors;
  /// How far from each vertex the skin's movement is averaged: hardly at all where the cloth hugs,
  /// and widely where it hangs free.
  std::vector<float> radii;
  Blur soften;  ///< Over those radii.
  std::vector<RigidPiece> rigid;
  std::vector<Overlap> overlaps;
};

/// Binds the item, as it now lies, to the skin.
Cloth cloth_on(const OuterSkin& skin, const GearItem& item, float size);

/// The way out from the body at each vertex. `normals` are those of the skin, in any shape.
std::vector<Vec3> outward_of(const Cloth& cloth, std::span<const Vec3> normals);

/// Raises values until none falls by more than `slope` for each metre along the cloth.
void raise_cones(const Cloth& cloth, float slope, std::vector<float>& values);

/// The skin's weights, filled in smoothly where the cloth hangs free (after Abdrashitov et al.,
/// "Robust Skin Weights Transfer via Weight Inpainting", 2023). None pass between pieces.
/// `bone_of` groups the joints that move nearly alike, such as a thigh and its twist joints.
std::vector<Weights> cloth_weights(const Cloth& cloth, std::span<const Weights> of_skin,
                                   std::span<const int> bone_of = {});

/// Whether a good part of it is far from the skin.
bool hangs_free(const Cloth& cloth);

/// The similarity that best takes the chosen points from one place to the other. With `weights`
/// empty, all count alike.
Transform best_similarity(std::span<const Vec3> from, std::span<const Vec3> to,
                          std::span<const float> weights = {}, bool may_scale = true);

void transform_all(const Transform& transform, std::span<Vec3> points);

/// For each welded vertex of an item whose surfaces all have them, its source vertex number.
std::vector<VertexIndex> source_vertices_of(const GearItem& item);

template <class Values>
auto picked(const Values& values, std::span<const VertexIndex> which) {
  std::vector<std::ranges::range_value_t<Values>> some;
  some.reserve(which.size());
  for (const VertexIndex i : which) some.push_back(values[i]);
  return some;
}

}  // namespace ossa::tailoring
