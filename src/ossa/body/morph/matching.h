#pragma once

#include <span>
#include <vector>

#include "ossa/body/morph/shells.h"
#include "ossa/body/morph/smoothing.h"
#include "ossa/geometry/nearest.h"

namespace ossa::morphing {

/// What can be seen of a mesh, arranged for finding matches on it.
struct OuterSkin {
  OuterSkin(std::vector<Vec3> points, std::vector<Triangle> outer);

  /// The nearest point that faces roughly along `normal`. So the inside of one thigh is never
  /// taken for that of the other, nor an arm for the ribs beside it.
  std::optional<NearestPoint> facing(Vec3 point, Vec3 normal, float within) const;
  Vec3 normal_at(const NearestPoint& point) const;

  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;
  std::vector<Vec3> face_normals;
  std::vector<Vec3> normals;  ///< Zero at a vertex that cannot be seen.
  NearestSurface nearest;
};

/// A mesh that is to be moved onto another.
struct MovingMesh {
  SurfaceGraph graph;
  RankedShells shells;
  /// Outer triangles, less those of small parts such as eyes, which only follow the skin.
  std::vector<Triangle> outer;
  std::vector<float> areas;  ///< Of those triangles, at each vertex.
};

MovingMesh moving_mesh(const WeldedMesh& mesh);

/// What its matches ask of one vertex: the step s that minimises s.(stiffness s) - 2 s.force.
struct Pull {
  Mat3 stiffness{0};
  Vec3 force{0};
};

struct MatchOptions {
  float reach_m = 0.1f;  ///< Matches count less as they near this distance, and not beyond it.
  int samples = 4000;    ///< In each direction, spread by area.
};

/// Matches both ways, so that no part of the target is left bare, and pulls along the target's
/// normal (Chen and Medioni 1992). `trust` scales each vertex's pull, and may be empty.
std::vector<Pull> find_pulls(const MovingMesh& moving, std::span<const Vec3> positions,
                             std::span<const float> trust, const OuterSkin& target,
                             const MatchOptions& options);

/// A point of a surface that stands for some of its area.
struct AreaSample {
  Vec3 position;
  Vec3 normal;
  float area = 0;
};

/// `count` points spread evenly, however fine or coarse the mesh is.
std::vector<AreaSample> sample_evenly(const OuterSkin& skin, int count);

}  // namespace ossa::morphing
