#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ossa/check/check.h"
#include "ossa/check/resting_skin.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/weights.h"

namespace ossa::checks {

/// What several checks need of a scene, worked out once. Vertices are numbered as a Skinner does.
struct Subject {
  const Scene& scene;
  const CheckOptions& options;
  std::optional<Humanoid> body;
  RestingSkin rest;

  std::vector<Weights> weights;
  std::vector<bool> is_skinned;  ///< Of each vertex: whether a face uses it, in a mesh with a skin.
  std::size_t skinned_count = 0;

  WeldedMesh modelled;          ///< The meshes as they were bound.
  std::vector<Transform> bind;  ///< Each node in the world, in that pose.

  std::vector<bool> has_skin;    ///< Of each node: whether any vertex follows it directly.
  std::vector<bool> moves_skin;  ///< The same, or for a node below it.

  float size_m = 1;  ///< A body's height, or the longest side of anything else.
  float mm = 1e-3f;  ///< One millimetre on a person with a leg of 850 mm, in metres on this body.

  const CheckLimits& limits() const { return options.limits; }
  std::string label(NodeIndex node) const { return node == none ? "" : node_label(scene, node); }
  float percent_of_size(float metres) const { return 100 * metres / size_m; }
};

Subject make_subject(const Scene& scene, const CheckOptions& options);

/// One kind of fault, and what to do about it.
struct Measure {
  std::string_view kind;
  CheckLimit limit;
  std::string_view unit;
  std::string_view cause;
  std::string_view remedy;

  /// A judged place, which lacks only its clip and time.
  Place at(float value, std::string what, std::string joint, std::optional<Vec3> position) const;
};

/// For faults that are counted rather than measured.
inline constexpr CheckLimit any_fails{0, 0};
/// A fault that is never worse than a warning.
inline Place only_warning(Place place) {
  place.status = std::min(place.status, Status::warn);
  return place;
}

/// A result that has nothing to look at.
inline CheckResult unchecked(std::string why) { return {.summary = std::move(why)}; }

/// "1 vertex", "12 vertices".
std::string count_vertices(std::size_t count);
inline std::string_view side_name(Side side) { return side == Side::left ? "left" : "right"; }

/// Gathers vertices by the joint that they belong to, so that each region is told once.
class VertexTally {
 public:
  struct Region {
    VertexIndex worst = 0;
    float value = 0;
    std::size_t faults = 0;
  };

  void add(NodeIndex joint, VertexIndex vertex, float value, bool is_fault = true);
  const std::map<NodeIndex, Region>& regions() const { return regions_; }

 private:
  std::map<NodeIndex, Region> regions_;
};

}  // namespace ossa::checks
