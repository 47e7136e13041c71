#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ossa/model/mesh.h"
#include "ossa/model/role.h"

namespace ossa {

using JointPlaces = ByRole<std::optional<Vec3>>;

/// What the user knows, in the mesh's own space and units.
struct FitOptions {
  std::optional<Vec3> up;      ///< A signed axis.
  std::optional<Vec3> facing;  ///< A signed axis.
  JointPlaces pins;            ///< These joints go exactly here, and the others are solved.
};

/// A reason to trust a fit less.
struct FitDoubt {
  std::string kind;  ///< One word for programs: "stride", "arms_down", ...
  std::string reason;
  std::string remedy;
  float trust = 1;            ///< The share of the confidence that is left.
  std::vector<Role> guessed;  ///< Joints that the shape did not show. Pinning them lifts the doubt.
};

/// Joints that have no role: a tail, or a sixth finger.
struct JointChain {
  std::string name;  ///< Its joints are "tail_01", "tail_02", ...
  Role parent = Role::hips;
  std::vector<Vec3> points;  ///< The joints, and then the tip.
};

/// Geometry that is no part of the character.
struct StrayPart {
  std::string what;                   ///< "a slab", "a loose part".
  std::vector<VertexIndex> vertices;  ///< Ascending, of those that were given.
  Bounds bounds;                      ///< In the mesh's own space.
};

/// A fit with less confidence than this is not to be used unseen.
inline constexpr float passing_confidence = 0.5f;

struct BodyFit {
  /// Stands the mesh on Y = 0 over the origin, facing +Z. It does not scale: the rest of the fit is
  /// in that standing space, in the mesh's units.
  Transform placement;
  float height = 0;
  /// The trunk, head, shoulders and limbs to the toes are always there; fingers where the mesh has
  /// them.
  JointPlaces joints;
  /// Where the last bone of each chain ends: for the head, hands, toes and fingers' distal joints.
  JointPlaces tips;
  std::vector<JointChain> chains;
  std::vector<StrayPart> strays;
  float confidence = 1;  ///< From 0 to 1.
  std::vector<FitDoubt> doubts;
};

/// Finds the humanoid in any triangles: which way it stands, and where its joints are. Orientation,
/// unit, seams, winding, holes and inner surfaces make no difference. A shape that is no humanoid
/// is an Error that says why; a doubtful one is fitted, and has its doubts.
BodyFit fit_body(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                 const FitOptions& options = {});

}  // namespace ossa
