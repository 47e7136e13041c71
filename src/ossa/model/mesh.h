#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ossa/base/math.h"
#include "ossa/base/shared.h"
#include "ossa/model/carried.h"
#include "ossa/model/index.h"

namespace ossa {

using VertexIndex = std::uint32_t;
using Triangle = std::array<VertexIndex, 3>;

struct Influence {
  std::uint32_t joint = 0;  ///< Position in the Skin's joints, not a NodeIndex.
  float weight = 0;

  bool operator==(const Influence&) const = default;
};

/// Any number of influences a vertex. Readers drop zero weights and make each vertex's sum 1; a
/// vertex with none stays where it was modelled.
struct Influences {
  Shared<std::uint32_t> first;  ///< One entry a vertex and one more; empty on an unskinned surface.
  Shared<Influence> items;
  /// What each vertex's weights added up to in the file; empty if that was 1 throughout.
  Shared<float> stated_sums;

  bool empty() const { return first.empty(); }
  std::span<const Influence> of(std::size_t vertex) const {
    return items.span().subspan(first[vertex], first[vertex + 1] - first[vertex]);
  }
};

/// How one morph target moves the vertices of one surface.
struct MorphDeltas {
  Shared<VertexIndex> vertices;  ///< Ascending; the others do not move.
  Shared<Vec3> positions;        ///< Parallel to `vertices`.
  Shared<Vec3> normals;          ///< Parallel to `vertices`, or empty.
  Shared<Vec3> tangents;         ///< Parallel to `vertices`, or empty.
};

/// A vertex attribute with no field of its own, such as glTF's `_TEMPERATURE`.
struct CustomAttribute {
  std::string name;
  int width = 1;
  Shared<float> values;
};

enum class Topology { polygons, lines, points };

/// The part of a mesh that has one material. Every attribute has one value a vertex or is empty, so
/// a point on a UV seam or a hard edge is several vertices.
struct Surface {
  Topology topology = Topology::polygons;
  Shared<VertexIndex> corners;       ///< Counter-clockwise from the front, face after face.
  Shared<std::uint32_t> face_sizes;  ///< Corners in each polygon; empty when all are triangles.
  MaterialIndex material = none;

  Shared<Vec3> positions;
  Shared<Vec3> normals;
  Shared<Vec4> tangents;             ///< `w` is the bitangent's sign.
  std::vector<Shared<Vec2>> uvs;     ///< Origin at the image's top left.
  std::vector<Shared<Vec4>> colors;  ///< Linear RGBA.
  std::vector<CustomAttribute> custom;
  /// The point of the source mesh that each vertex is a copy of, where the file numbers them.
  Shared<std::uint32_t> source_vertices;
  Influences influences;
  std::vector<MorphDeltas> deltas;  ///< Parallel to the Mesh's targets.
  Carried carried;
  /// Under Skinning::blend, from 0 for linear to 1 for dual quaternions. Empty is linear.
  Shared<float> dual_shares;
  Shared<std::uint32_t> patches;  ///< Positions in Scene::patches.
};

/// One shape that a mesh can take. A morph with in-betweens has several targets in one mesh.
struct MorphTarget {
  MorphIndex morph = none;
  float full_at = 1;  ///< The morph's weight at which this shape is reached; never 0.
};

struct Wear;

struct Mesh {
  std::string name;
  std::vector<Surface> surfaces;
  std::vector<MorphTarget> targets;
  Carried carried;
  std::shared_ptr<const Wear> wear;  ///< Set on gear, and not on the body; see wear.h.
};

/// Binds meshes to joints: a vertex goes to `sum(weight * world(joint) * inverse_bind * vertex)`.
struct Skin {
  std::string name;
  std::vector<NodeIndex> joints;
  std::vector<Mat4> inverse_binds;  ///< Parallel to `joints`.
  Carried carried;
};

/// The surface's polygons as triangles, concave ones included; none for lines and points.
std::vector<Triangle> triangulate(const Surface& surface);

/// The weight of each of a mesh's targets, given the weight of each morph of the scene. A morph
/// passes linearly from one in-between to the next, and extrapolates beyond the last.
void target_weights(const Mesh& mesh, std::span<const float> morph_weights,
                    std::span<float> out_weights);

}  // namespace ossa
